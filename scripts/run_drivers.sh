#!/usr/bin/env bash
# Usage: run_drivers.sh BIN_FOLDER "DRIVER..." FLAG...
# Runs each driver, also after one has failed a check, and then sums up their verdicts.
set -uo pipefail

bin=$1 drivers=$2
shift 2
log=$(mktemp)
trap 'rm -f "$log"' EXIT
worst=0
counts=
for driver in $drivers; do
    "$bin/$driver" "$@" | tee "$log"
    status=$?
    [ $status -le 1 ] || exit $status
    worst=$((worst | status))
    emulated=$(sed -n 's/^GPU: emulated\. \([0-9]*\) .*/\1/p' "$log")
    counts+=$(sed -n "s/^\([0-9]*\) passed, \([0-9]*\) failed, \([0-9]*\) skipped$/$driver \1 \2 \3 ${emulated:-0};/p" "$log")
done

if [[ $drivers == *" "* && -n $counts ]]; then
    tr ';' '\n' <<<"${counts%;}" | awk '
        function row(a, b, c, d, e) { printf "  %-18s %7s %7s %8s %9s\n", a, b, c, d, e }
        NR == 1 { print ""; row("", "passed", "failed", "skipped", "emulated") }
        { row($1, $2, $3, $4, $5); passed += $2; failed += $3; skipped += $4 }
        END { printf "\nAll drivers: %d passed, %d failed, %d skipped\n", passed, failed, skipped }'
fi
exit $worst
