// A folder in the forms that real ones take: .cuh headers, a block size in src/main.cpp, a spare
// argument to checkCUDAError, other parameters, no timers, and no thrust.cu.
#pragma once

#include <cuda_runtime.h>

// NOLINTNEXTLINE(readability-identifier-naming): the course's name.
#define checkCUDAError(message) static_cast<void>(message)

extern int blockSize;
