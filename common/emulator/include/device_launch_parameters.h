#pragma once

#include <vector_types.h>

// The emulator sets these whenever it goes from one thread to another. No thread sees them change,
// and since they are const, reading them is not instrumented.
#pragma GCC visibility push(default)
extern "C" const uint3 threadIdx, blockIdx;
extern "C" const dim3 blockDim, gridDim;
#pragma GCC visibility pop

constexpr int warpSize = 32;
