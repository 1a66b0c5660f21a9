#pragma once

#include <limits>

/// Marks a function that both C++ files and kernels call.
#ifdef __CUDACC__
#define GPULAB_HOST_DEVICE __host__ __device__
#else
#define GPULAB_HOST_DEVICE
#endif

/// Defined where inline PTX compiles: for a GPU, and not for the emulator.
#if defined(__CUDA_ARCH__) && !defined(GPULAB_EMULATED)
#define GPULAB_HAS_PTX
#endif

namespace GpuLab::detail {

/// For kernels. With MSVC, HUGE_VAL is a product that overflows, and nvcc warns of it.
inline constexpr double infinity = std::numeric_limits<double>::infinity();

} // namespace GpuLab::detail
