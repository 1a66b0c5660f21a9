#!/usr/bin/env bash
# Usage: lint.sh BUILD_FOLDER, to check everything; or lint.sh --format, to reformat.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/dependencies.sh lint
tools=build/lint-tools/bin
if ! [ -x $tools/ruff ] || ! [ -x $tools/mypy ]; then
    python3 -m venv build/lint-tools
    $tools/pip install --quiet --disable-pip-version-check -r scripts/lint-requirements.txt
fi

list() {
    git ls-files --cached --others --exclude-standard -- "$@" |
        while read -r file; do [ ! -e "$file" ] || echo "$file"; done
}
mapfile -t cpp < <(list '*.cpp' '*.h' '*.cu' '*.cuh')
mapfile -t python_source < <(list '*.py' ':!*/tests/*')

if [ "$1" = --format ]; then
    clang-format-22 -i "${cpp[@]}"
    $tools/ruff format
    exit
fi
clang-format-22 --dry-run --Werror "${cpp[@]}"
$tools/ruff format --check
$tools/ruff check
$tools/mypy --strict "${python_source[@]}"
python3 scripts/doc_tables.py --check
python3 scripts/clang_tidy.py "$1" "${cpp[@]}"
