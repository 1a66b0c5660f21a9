#!/usr/bin/env bash
# Usage: fuzz.sh SECONDS [READER...]
# Fuzzes the readers (array, list, table, graph) under ASan and UBSan, that long each, and as many at
# once as there are cores. It needs clang with libFuzzer; CXX names it. What it finds, and its inputs so
# far, stay in build/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=$1
shift
[ $# != 0 ] || set -- array list table graph
out=build/fuzz
mkdir -p $out/{objects,seeds}

find common/fuzz common/src/{core,files} common/src/{no_cuda,harness/interruption}.cpp -name '*.cpp' |
    sed 's|.*|#include "&"|' | split --lines 15 --additional-suffix .cpp - $out/objects/part
flags=(-std=c++20 -O1 -g -I. -Icommon/{include,internal} -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
    -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
ls $out/objects/*.cpp | xargs -P "$(nproc)" -I {} "${CXX:-clang++}" "${flags[@]}" -c {} -o {}.o
"${CXX:-clang++}" "${flags[@]}" $out/objects/*.o -lfmt -licuuc -lz -o $out/readers

count=0
seed() { printf '%b\0' "$1" >$out/seeds/$((++count)); }
npy() { seed "\x93NUMPY\x01\0\x46\0$(printf '%-69s' "{'descr': '$1', 'fortran_order': $2, 'shape': ($3), }")\n$4"; }
npy '<f4' False '2, 2' aaaabbbbccccdddd
npy '>i2' True '2, 1, 2' aabbccdd
npy '<f2' False '3,' aabbcc
npy '<c8' False '' aaaabbbb
seed '3 0 -7 4.5e3\n'
seed 'volts\n1,5\nNA\n-2\n'
seed '\xef\xbb\xbfA title\n\n# note\nwhen,"a ""b""",kind\r\n2024-01-31T10:00:00Z,1.5,x\r\n01/02/2024,,y\r\n'
seed 'x;y\n1.234,5;2%\n3;inf\n'
seed '\xff\xfe1\0\t\x002\0\n\x003\0\t\x004\0\n\0'
seed 'source,target,weight\na,b,1\nb,"c d",2\n'
seed '# Nodes: 3 Edges: 2\n0\t1\n1\t2\n'
seed '%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n1 2\n3 1\n'
seed 'c roads\np sp 3 2\na 1 2 5\na 2 3 1\n'
seed '3 2 011\n1 2 7\n1 1 7 3 2\n1 2 2\n'
seed ',a,b\na,0,1\nb,1,0\n'
seed "n,x,y\n$(printf 'a long name of a vertex %d,2.5,"3\\n"\\n' {1..60})Total,150,180\n"
seed "[$(printf '%d, ' {1..300})7]\n"
for file in common/tests/cases/*; do { head -c 2000 "$file" && printf '\0'; } >$out/seeds/$((++count)); done

fuzz() {
    mkdir -p build/fuzz/"$2"
    export GPULAB_READER=$2
    local status=0
    build/fuzz/readers build/fuzz/{"$2",seeds} -max_total_time="$1" -max_len=2048 -timeout=5 \
        -artifact_prefix="build/fuzz/$2-" >"build/fuzz/$2.log" 2>&1 || status=1
    echo "$2: $(tail -n 1 "build/fuzz/$2.log")"
    return $status
}
export -f fuzz
printf '%s\n' "$@" | xargs -P "$(nproc)" -I {} bash -c "fuzz $seconds {}"
