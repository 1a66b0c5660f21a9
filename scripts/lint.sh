#!/usr/bin/env bash
# Usage: lint.sh BUILD_FOLDER, to check everything; or lint.sh --format, to reformat.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/dependencies.sh lint
scripts/dependencies.sh python
tools=build/lint-tools/bin
if ! cmp --quiet scripts/lint-requirements.txt build/lint-tools/installed.txt; then
    python3 -m venv build/lint-tools
    $tools/pip install --quiet --no-compile --disable-pip-version-check -r scripts/lint-requirements.txt
    cp scripts/lint-requirements.txt build/lint-tools/installed.txt
fi

list() {
    git ls-files --cached --others --exclude-standard -- "$@" |
        while read -r file; do [ ! -e "$file" ] || echo "$file"; done
}
mapfile -t cpp < <(list '*.cpp' '*.h' '*.cu' '*.cuh')
mapfile -t python_source < <(list '*.py' '*.pyi' ':!*/tests/*')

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
$tools/python scripts/clang_tidy.py "$1" "${cpp[@]}"
