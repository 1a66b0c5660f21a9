#!/usr/bin/env bash
# Usage: gpu_check.sh BIN_FOLDER RECORD PROJECT DRIVER...
# Runs the test submissions, the drivers, their test suites and common's, and the small cases under compute-sanitizer
# on the GPU. The record is written only if all of it passes. With PROJECT empty it is written anew; otherwise that
# subproject gets a paragraph of its own. JOBS checks run at once (default: 1), which takes a card of over 100 GB.
set -euo pipefail

bin=$1 record=$2 project=$3
shift 3
suites=("$bin/common_tests")
for driver in "$@"; do suites+=("$bin/${driver}_tests"); done
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
export GPULAB_REQUIRE_GPU=1    # A GPU test that would skip fails instead.
export OMP_WAIT_POLICY=passive # Idle threads leave the cores to the other checks.
at_once=${JOBS:-1}

sanitizer=$(command -v compute-sanitizer || command -v "${CUDA_HOME:-/usr/local/cuda}/bin/compute-sanitizer") || {
    echo "gpu-check: compute-sanitizer, part of the CUDA toolkit, is not on the PATH" >&2
    exit 1
}
PATH=$(dirname "$sanitizer"):$PATH

# check LABEL PATTERN COMMAND...: the command must succeed, with counts that match the pattern.
started=0
check() {
    local label=$1 pattern=$2 log=$logs/$((started++ + 100)) status=0 counts
    shift 2
    while [ "$(jobs -rp | wc -l)" -ge "$at_once" ]; do wait -n || true; done
    {
        "$@" >"$log.log" 2>&1 || status=$?
        counts=$(grep -E '^[0-9]+ passed, ' "$log.log" | tail -n 1 || true)
        if [ $status = 0 ] && [[ $counts =~ $pattern ]]; then
            echo "$label: $counts" | tee "$log.passed"
        else
            cat "$log.log" >&2
            echo "gpu-check: $label failed" | tee -a "$logs/failed" >&2
        fi
    } &
}
all_ran='^[1-9][0-9]* passed, 0 failed, 0 skipped$'
some_ran='^[1-9][0-9]* passed, 0 failed' # Without GPULAB_DATA_DIR, a few CPU tests skip.

# CTest's last lines, as counts. Some of these verdicts depend on time, so nothing else runs.
submissions() {
    local report status=0
    report=$(ctest --test-dir "$(dirname "$bin")" -L submissions -R "$1" -j "$at_once" --output-on-failure) || status=$?
    echo "$report"
    echo "$(grep -c ' Passed ' <<<"$report") passed, $(grep -c '\*\*\*Failed' <<<"$report") failed," \
        "$(grep -c '\*\*\*Skipped' <<<"$report") skipped"
    return $status
}
check "submissions and planted mistakes" "$all_ran" submissions "^($(IFS='|' && echo "$*"))\\."
wait

for driver in "$@"; do
    check "$driver" "$all_ran" "$bin/$driver" --device gpu
done
if [ -z "$project" ]; then
    check pytest "$some_ran" "$(dirname "$0")/python_package.sh" "$(dirname "$bin")" -m pytest -q
fi
for suite in "${suites[@]}"; do
    check "${suite##*/}" "$some_ran" "$suite" --gtest_brief=1
done

# The tools spend most of their time on the CPU, and take little memory.
[ "$at_once" -ge 4 ] || { wait && at_once=4; }
for suite in "${suites[@]}"; do
    for tool in memcheck racecheck initcheck synccheck; do
        check "$tool, ${suite##*/}" "$all_ran" \
            compute-sanitizer --tool "$tool" --error-exitcode 1 "$suite" --gtest_brief=1 --gtest_filter='*Small*'
    done
done
wait

mapfile -t lines < <(cat "$logs"/*.passed)
if [ ${#lines[@]} != $started ]; then
    cat "$logs/failed" >&2
    exit 1
fi
card=$(sed -n 's/^GPU: \([^;]*\);.*/\1/p' "$logs/101.log")

title="make gpu-check${project:+ PROJECT=$project} passed"
others=
if [ -n "$project" ] && [ -f "$record" ]; then
    others=$(awk -v RS= -v ORS='\n\n' -v title="$title" 'index($0, title) != 1' "$record")
fi
printf '%s\n' ${others:+"$others" ""} "$title" "card and toolkit: $card" "date: $(date -u +%F)" \
    "${lines[@]}" >"$record"
echo "gpu-check: passed; wrote $record"
