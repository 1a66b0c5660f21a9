#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that are missing: those of the build, with the numbers of
# the subprojects to build; or with `lint` or `python`, those of the linters or of the Python package.
# Whatever is there already counts, however it was installed.
set -euo pipefail

missing=()

need_program() { # program package
    command -v "$1" >/dev/null || missing+=("$2")
}

need_header() { # package header [other name of the header]
    local flags=() prefixes prefix
    IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
    for prefix in "${prefixes[@]}"; do flags+=("-I$prefix/include"); done
    printf '#if !__has_include(<%s>) && !__has_include(<%s>)\n#error\n#endif\n' "$2" "${3:-$2}" |
        ${CXX:-c++} "${flags[@]}" -E -x c++ - >/dev/null 2>&1 || missing+=("$1")
}

if [ "${1:-}" = lint ]; then
    # One version, since each formats a little differently; a recent one, to parse CUDA 13.
    need_program clang-format-22 clang-format-22
    need_program clang-tidy-22 clang-tidy-22
    [ -e /usr/lib/llvm-22/lib/clang/22/include/omp.h ] || missing+=(libomp-22-dev)
    # CI's sanitizers use this compiler.
    need_program clang++-22 clang-22
    compgen -G '/usr/lib/llvm-22/lib/clang/22/lib/*/libclang_rt.asan*' >/dev/null || missing+=(libclang-rt-22-dev)
    need_program git git
elif [ "${1:-}" = python ]; then
    python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
    headers=$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))' 2>/dev/null || true)
    [ -e "$headers/Python.h" ] || missing+=(python3-dev)
else
    compiler=${CXX:-c++}
    need_program "${compiler%% *}" g++
    need_program cmake cmake
    need_program ninja ninja-build
    need_header libcli11-dev CLI/CLI.hpp
    need_header libfast-float-dev fast_float/fast_float.h
    need_header libfmt-dev fmt/format.h
    need_header libglm-dev glm/glm.hpp
    need_header libgtest-dev gtest/gtest.h
    need_header libstb-dev stb/stb_image_write.h stb_image_write.h
    need_header libicu-dev unicode/ucnv.h
    need_header nlohmann-json3-dev nlohmann/json.hpp
    need_header zlib1g-dev zlib.h
    if ! nvidia-smi -L >/dev/null 2>&1; then # Without a GPU, kernels run on the emulator.
        need_header libboost-context-dev boost/context/fiber.hpp
        need_header libthrust-dev thrust/version.h
    fi
    if [[ " ${*:-5} " == *" 5 "* ]]; then
        need_header libopenblas-dev openblas_config.h openblas/openblas_config.h
        need_header liblapacke-dev lapacke.h openblas/lapacke.h
        need_header libfftw3-dev fftw3.h
    fi
fi

install_missing() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    if ! command -v apt-get >/dev/null || ! command -v "${as_root[0]:-true}" >/dev/null; then
        echo "Install these packages, or your system's equivalents, and try again: ${missing[*]}" >&2
        exit 1
    fi
    echo "Installing missing packages with apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
[ ${#missing[@]} = 0 ] || install_missing

# An older CMake cannot read the presets, and does not say why.
version=$(cmake --version | sed -n 's/^cmake version //p')
if ! printf '3.25\n%s\n' "$version" | sort --version-sort --check=quiet; then
    echo "CMake $version is too old. GpuLab needs CMake 3.25, GCC 12 and fmt 9, which come with" \
        "Debian 12 and Ubuntu 24.04." >&2
    exit 1
fi
