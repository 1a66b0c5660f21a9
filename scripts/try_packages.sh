#!/usr/bin/env bash
# Usage: try_packages.sh BUILD_FOLDER
# Uses a whole build as others would, in a folder with spaces in its name: installed, as a CPack
# archive, through FetchContent, as one subproject alone, and as Python's source archive and wheel.
# All but the first two take the last commit, and leave CUDA out.
set -euo pipefail
cd "$(dirname "$0")/.."

root=$PWD
build=$(cd "$1" && pwd)
python=$(scripts/python_with.sh "build nanobind scikit_build_core scipy_openblas32 numpy" "")
[[ $python != build/* ]] || python=$root/$python
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/with spaces"
cd "$work/with spaces"

step() { # label command...
    local label=$1
    shift
    if ! "$@" >"$work/log" 2>&1; then
        cat "$work/log" >&2
        echo "packages: $label failed" >&2
        exit 1
    fi
    echo "packages: $label passed"
}

outside() { # folder option...
    cmake -S "$root/cmake/tests/outside" -B "$@" -G Ninja && cmake --build "$1" && "$1/outside"
}

installed() {
    sed '1,/^.. README/d; /^.. README/,$d' "$root/cmake/tests/outside/paths.cu" >loop.txt
    [[ $(<"$root/Project2-StreamCompaction/README.md") == *"$(<loop.txt)"* ]] || {
        echo "Project 2's README does not show the loop of paths.cu"
        return 1
    }
    cmake --install "$build" --prefix "$PWD/first" && mv first moved &&
        outside found "-DCMAKE_PREFIX_PATH=$PWD/moved"
}

archived() {
    cpack --config "$build/CPackConfig.cmake" -B "$PWD/archive" && tar -xf archive/*.tar.gz &&
        [ "$(echo 3 1 7 | GpuLab-*/bin/stream_compaction scan - | xargs)" = "0 3 4" ] &&
        GpuLab-*/bin/tensor_kernels qr -N 8 -r 1 --only LAPACK
}

# These builds try the packaging, so they are neither optimised nor given debugging information.
quickly=(-DGPULAB_CUDA=OFF -DGPULAB_QUICK_COMPILE=ON -DCMAKE_CXX_FLAGS_DEBUG=-O0)

fetched() {
    outside fetched "-DREPOSITORY=file://$root" "-DCOMMIT=$(git -C "$root" rev-parse HEAD)" \
        "${quickly[@]}" -DCMAKE_BUILD_TYPE=Debug
}

# The libraries are built. The drivers are only configured, since the solution builds the same files.
alone() {
    git clone --quiet "$root" source || return
    for project in source/Project*; do
        rm -rf alone
        cmake -S "$project" -B alone -G "Ninja Multi-Config" "${quickly[@]}" &&
            cmake --build alone --config Debug --target "GpuLab$(sed -n 's/^project(\([A-Za-z]*\) .*/\1/p' "$project/CMakeLists.txt")" ||
            return
    done
}

# `build` makes the wheel from the source archive.
wheel() {
    "$python" -m build --no-isolation --outdir dist -Ccmake.build-type=Debug \
        "${quickly[@]/#-D/-Ccmake.define.}" source &&
        "$python" -m pip install --no-deps --target site dist/*.whl &&
        PYTHONPATH=site "$python" -c 'import cudalinreg, gpulab
assert abs(gpulab.svd([[3, 0], [4, 0]]).S[0] - 5) < 1e-12 and gpulab.cp([[[1, 2]]], 1).error < 1e-9
slope, intercept = cudalinreg.fit([0, 1, 2], [1, 3, 5])
assert (slope, intercept) == (2, 1) and "with spaces" in cudalinreg.__file__'
}

step "cmake --install and find_package" installed
step "the CPack archive" archived
step FetchContent fetched
step "each subproject alone" alone
step "the source archive and the wheel" wheel
