// A folder in the forms that real ones take: .cuh headers, a block size in src/main.cpp, a spare
// argument to checkCUDAError, other parameters, include guards, no timers, and no thrust.cu.
#ifndef COMMON_CUH
#define COMMON_CUH

#include <cuda_runtime.h>

// NOLINTNEXTLINE(readability-identifier-naming): the course's name.
#define checkCUDAError(message) static_cast<void>(message)

extern int blockSize;

#endif
