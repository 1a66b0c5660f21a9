#!/usr/bin/env bash
# Usage: python_with.sh "NEEDED..." "OPTIONAL..."
# Prints the path of a Python with those modules. What the system's lacks goes into build/venv.
set -euo pipefail
cd "$(dirname "$0")/.."

read -ra needed <<<"$1"
read -ra optional <<<"$2"
python=python3

missing() { # module...
    # Not from here, where the folder `build` would pass for the module.
    $python -c 'import importlib.util, sys
sys.path.remove("")
print(*(name for name in sys.argv[1:] if not importlib.util.find_spec(name)))' "$@"
}

scripts/dependencies.sh python >&2
if [ -n "$(missing pip "${needed[@]}" "${optional[@]}")" ]; then
    [ -x build/venv/bin/pip ] || python3 -m venv --system-site-packages build/venv
    python=build/venv/bin/python
    read -ra absent <<<"$(missing "${needed[@]}" "${optional[@]}")"
    if [ ${#absent[@]} != 0 ]; then
        echo "Installing Python packages into build/venv: ${absent[*]}" >&2
        # Offline, the tests that need an optional package report themselves skipped.
        $python -m pip install --quiet --disable-pip-version-check --no-compile --retries 1 \
            "${absent[@]/sklearn/scikit-learn}" >&2 ||
            [ -z "$(missing "${needed[@]}")" ]
    fi
fi
echo "$python"
