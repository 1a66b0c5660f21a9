#!/usr/bin/env bash
# Usage: python_package.sh BUILD_FOLDER ARGUMENT...
# Builds the Python package with pip, on that CMake build's libraries, and runs Python with it and the
# arguments. CuPy and PyTorch are used if Python has them.
set -euo pipefail
cd "$(dirname "$0")/.."

build=$(realpath --relative-to=. "$1")
shift
python=$(scripts/python_with.sh "nanobind scikit_build_core numpy pytest" \
    "pandas pyarrow dask distributed scipy sklearn tensorly")

echo "Building the Python package" >&2
cmake --build "$build" --target GpuLab{LinReg,StreamCompaction,RobustGD,Tasks,TensorKernels} >&2
cmake --install "$build" --component libraries --prefix "$build/python/libraries" >/dev/null
settings=(--config-settings "build-dir=$build/python/cmake"
    --config-settings "cmake.define.GpuLab_ROOT=$PWD/$build/python/libraries")
for name in GPULAB_WERROR CMAKE_CXX_COMPILER_LAUNCHER; do
    value=$(sed -n "s/^$name:[A-Z]*=//p" "$build/CMakeCache.txt")
    [ -z "$value" ] || settings+=(--config-settings "cmake.define.$name=$value")
done
$python -m pip install --quiet --disable-pip-version-check --no-build-isolation --no-deps \
    --upgrade --target "$build/python/site" "${settings[@]}" . >&2

PYTHONPATH=$PWD/$build/python/site${PYTHONPATH:+:$PYTHONPATH} exec $python "$@"
