#!/usr/bin/env bash
# Usage: gpu_check.sh BIN_FOLDER RECORD PROJECT DRIVER...
# Runs the drivers, their test suites and common's, and the test submissions on the GPU, then the small cases under
# compute-sanitizer. The record is written only if all of it passes. With PROJECT empty it is written
# anew; otherwise that subproject gets a paragraph of its own.
set -euo pipefail

bin=$1 record=$2 project=$3
shift 3
suites=("$bin/common_tests")
for driver in "$@"; do suites+=("$bin/${driver}_tests"); done
log=$(mktemp)
trap 'rm -f "$log" "$log".*' EXIT
lines=()
export GPULAB_REQUIRE_GPU=1 # A GPU test that would skip fails instead.

# check LABEL PATTERN COMMAND...: the command must succeed, with counts that match the pattern.
check() {
    local label=$1 pattern=$2 status=0 counts
    shift 2
    "$@" >"$log" 2>&1 || status=$?
    counts=$(grep -E '^[0-9]+ passed, ' "$log" | tail -n 1 || true)
    if [ $status != 0 ] || ! [[ $counts =~ $pattern ]]; then
        cat "$log" >&2
        echo "gpu-check: $label failed" >&2
        exit 1
    fi
    lines+=("$label: $counts")
    echo "${lines[-1]}"
}
all_ran='^[1-9][0-9]* passed, 0 failed, 0 skipped$'
some_ran='^[1-9][0-9]* passed, 0 failed' # Without GPULAB_DATA_DIR, a few CPU tests skip.

for driver in "$@"; do
    check "$driver" "$all_ran" "$bin/$driver" --device gpu
done
card=$(sed -n 's/^GPU: \([^;]*\);.*/\1/p' "$log")

sanitizer=$(command -v compute-sanitizer || command -v "${CUDA_HOME:-/usr/local/cuda}/bin/compute-sanitizer") || {
    echo "gpu-check: compute-sanitizer, part of the CUDA toolkit, is not on the PATH" >&2
    exit 1
}
for suite in "${suites[@]}"; do
    check "${suite##*/}" "$some_ran" "$suite" --gtest_brief=1
done
if [ -z "$project" ]; then
    check pytest "$some_ran" "$(dirname "$0")/python_package.sh" "$(dirname "$bin")" -m pytest -q
fi
# CTest's last lines, as counts.
submissions() {
    local report status=0
    report=$(ctest --test-dir "$(dirname "$bin")" -L submissions -R "$1" -j 4 --output-on-failure) || status=$?
    echo "$report"
    echo "$(grep -c ' Passed ' <<<"$report") passed, $(grep -c '\*\*\*Failed' <<<"$report") failed," \
        "$(grep -c '\*\*\*Skipped' <<<"$report") skipped"
    return $status
}
check "submissions and planted mistakes" "$all_ran" submissions "^($(IFS='|' && echo "$*"))\\."
# The tools spend most of their time on the CPU, so they run side by side.
tools=(memcheck racecheck initcheck synccheck)
replay() {
    cat "$log.$1"
    [ ! -e "$log.$1.failed" ]
}
for suite in "${suites[@]}"; do
    for tool in "${tools[@]}"; do
        "$sanitizer" --tool "$tool" --error-exitcode 1 "$suite" --gtest_brief=1 \
            --gtest_filter='*Small*' >"$log.$tool" 2>&1 || touch "$log.$tool.failed" &
    done
    wait
    for tool in "${tools[@]}"; do
        check "$tool, ${suite##*/}" "$all_ran" replay "$tool"
    done
done

title="make gpu-check${project:+ PROJECT=$project} passed"
others=
if [ -n "$project" ] && [ -f "$record" ]; then
    others=$(awk -v RS= -v ORS='\n\n' -v title="$title" 'index($0, title) != 1' "$record")
fi
printf '%s\n' ${others:+"$others" ""} "$title" "card and toolkit: $card" "date: $(date -u +%F)" \
    "${lines[@]}" >"$record"
echo "gpu-check: passed; wrote $record"
