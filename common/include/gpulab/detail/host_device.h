#pragma once

/// Marks a function that both C++ files and kernels call.
#ifdef __CUDACC__
#define GPULAB_HOST_DEVICE __host__ __device__
#else
#define GPULAB_HOST_DEVICE
#endif
