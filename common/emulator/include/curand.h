// Only the generators of curand_kernel.h are covered, but it is usual to include both.
#pragma once

#include <cuda_runtime.h>
