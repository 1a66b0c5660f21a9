#!/usr/bin/env bash
# Usage: python_package.sh BUILD_FOLDER ARGUMENT...
# Builds cudalinreg with pip, as that CMake build is set up, and runs Python with it and the
# arguments. What Python lacks goes into build/venv; CuPy and PyTorch are used if it has them.
set -euo pipefail
cd "$(dirname "$0")/.."

build=$1
shift
needed=(nanobind scikit_build_core numpy pytest)
optional=(pandas dask distributed)
python=python3

missing() { # module...
    $python -c 'import importlib.util, sys
print(*(name for name in sys.argv[1:] if not importlib.util.find_spec(name)))' "$@"
}

scripts/dependencies.sh python
if [ -n "$(missing pip "${needed[@]}" "${optional[@]}")" ]; then
    [ -x build/venv/bin/pip ] || python3 -m venv --system-site-packages build/venv
    python=build/venv/bin/python
    read -ra absent <<<"$(missing "${needed[@]}" "${optional[@]}")"
    if [ ${#absent[@]} != 0 ]; then
        echo "Installing Python packages into build/venv: ${absent[*]}" >&2
        # Offline, the tests that need an optional package report themselves skipped.
        $python -m pip install --quiet --disable-pip-version-check --retries 1 "${absent[@]}" >&2 ||
            [ -z "$(missing "${needed[@]}")" ]
    fi
fi

settings=(--config-settings "build-dir=$build/python/cmake")
for name in GPULAB_{CUDA,QUICK_COMPILE,WERROR} CMAKE_CUDA_ARCHITECTURES CMAKE_{CXX,CUDA}_COMPILER_LAUNCHER; do
    value=$(sed -n "s/^$name:[A-Z]*=//p" "$build/CMakeCache.txt")
    [ -z "$value" ] || settings+=(--config-settings "cmake.define.$name=$value")
done
echo "Building cudalinreg" >&2
$python -m pip install --quiet --disable-pip-version-check --no-build-isolation --no-deps \
    --upgrade --target "$build/python/site" "${settings[@]}" . >&2

PYTHONPATH=$PWD/$build/python/site${PYTHONPATH:+:$PYTHONPATH} exec $python "$@"
