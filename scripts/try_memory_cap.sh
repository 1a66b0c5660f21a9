#!/usr/bin/env bash
# Usage: try_memory_cap.sh BIN_FOLDER
# Gives each command a file whose header claims terabytes, or a small .gz that unpacks to gigabytes.
# Under a cap it must be refused at once, with a message that names it.
set -euo pipefail

bin=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

npy() { # file shape
    printf '\x93NUMPY\x01\0\x76\0%-117s\n12345678' \
        "{'descr': '<f8', 'fortran_order': False, 'shape': ($2), }" >"$1"
}
npy list.npy 1000000000000,
npy table.npy '1000000000000, 2'
npy matrix.npy '1000000, 1000000'
npy tensor.npy '10000, 10000, 10000'
printf '%%%%MatrixMarket matrix coordinate pattern general\n4000000000 4000000000 1000000000000\n1 2\n' >edges.mtx
printf '%%%%MatrixMarket matrix coordinate pattern general\n4000000000 4000000000 1\n1 2\n' >vertices.mtx
printf '%%%%MatrixMarket matrix array real general\n1000000 1000000\n1\n' >dense.mtx
printf 'p sp 4000000000 1000000000000\na 1 2 5\n' >roads.gr
printf '4000000000 1000000000000\n2\n1\n' >metis.graph

refused() { # executable command file flag...
    local status=0 said
    "$bin/$1" --help >/dev/null # Reading its libraries from the disk is not timed.
    said=$(ulimit -d "$kilobytes" && timeout "$seconds" "$bin/$1" "${@:2}" 2>&1) || status=$?
    if [[ $status != [23] || $said != *"$3"* ]]; then
        echo "memory cap: $* ended with status $status: $said" >&2
        exit 1
    fi
}
kilobytes=1000000 seconds=1
refused linreg fit table.npy
refused stream_compaction sort list.npy
refused robust_gd fit table.npy
refused tasks sum list.npy
for graph in table.npy *.mtx roads.gr metis.graph; do refused tasks components "$graph"; done
printf 'p sp 500000000 1\na 1 2 5\n' >gigabytes.gr # Within many machines' memory, but not the cap.
refused tasks components gigabytes.gr
refused tensor_kernels svd matrix.npy
refused tensor_kernels cp tensor.npy --rank 2

# OpenBLAS spins for ever on memory that it cannot have. Under any cap, a run must work or say so.
awk 'BEGIN { for (i = 0; i < 90000; ++i) printf "%f%s", rand(), i % 300 == 299 ? "\n" : " " }' >square.txt
for cap in 600000 700000 1200000; do
    for command in --help "svd square.txt"; do
        status=0
        (ulimit -d $cap && timeout 20 "$bin/tensor_kernels" $command >/dev/null 2>&1) || status=$?
        if [[ $status != 0 && ($status != 3 || $command == --help || $cap == 1200000) ]]; then
            echo "memory cap: tensor_kernels $command under $cap kB ended with status $status" >&2
            exit 1
        fi
    done
done
# Somewhere here, NVIDIA's libraries can be loaded but have no room to start. 127 is the loader's.
for cap in {460000..500000..5000}; do
    status=0
    (ulimit -d $cap && timeout 20 "$bin/tensor_kernels" --help >/dev/null 2>&1) || status=$?
    if [[ $status != [03] && $status != 127 ]]; then
        echo "memory cap: tensor_kernels --help under $cap kB ended with status $status" >&2
        exit 1
    fi
done

bomb() { # file line [characters to leave out]: 4 GB of the line
    head -c 4000000 < <(yes "$2" | tr -d "${3:-}") | gzip >"$1"
    for _ in {1..10}; do cat "$1" "$1" >twice && mv twice "$1"; done
}
bomb list.gz 1
bomb pairs.gz '1 2'
bomb row.gz 1, '\n'
bomb cell.gz 1 '\n'
export OMP_NUM_THREADS=2 # Each thread's stack counts against the cap.
kilobytes=400000 seconds=5
refused stream_compaction sort list.gz
refused stream_compaction sort row.gz
refused tasks components pairs.gz
refused robust_gd fit pairs.gz
refused linreg fit row.gz
refused tasks sum cell.gz
echo "memory cap: passed"
