#!/usr/bin/env bash
# Usage: python_package.sh BUILD_FOLDER ARGUMENT...
# Builds cudalinreg with pip, as that CMake build is set up, and runs Python with it and the
# arguments. CuPy and PyTorch are used if Python has them.
set -euo pipefail
cd "$(dirname "$0")/.."

build=$1
shift
python=$(scripts/python_with.sh "nanobind scikit_build_core numpy pytest" "pandas dask distributed")

settings=(--config-settings "build-dir=$build/python/cmake")
for name in GPULAB_{CUDA,QUICK_COMPILE,WERROR} CMAKE_CUDA_ARCHITECTURES CMAKE_{CXX,CUDA}_COMPILER_LAUNCHER; do
    value=$(sed -n "s/^$name:[A-Z]*=//p" "$build/CMakeCache.txt")
    [ -z "$value" ] || settings+=(--config-settings "cmake.define.$name=$value")
done
echo "Building cudalinreg" >&2
$python -m pip install --quiet --disable-pip-version-check --no-build-isolation --no-deps \
    --upgrade --target "$build/python/site" "${settings[@]}" . >&2

PYTHONPATH=$PWD/$build/python/site${PYTHONPATH:+:$PYTHONPATH} exec $python "$@"
