// The tensor cores' product of doubles. A warp adds a 16 x 4 matrix A times a 4 x 8 matrix B to a
// 16 x 8 matrix C in one instruction, as exactly as plain arithmetic would. The three are spread
// over the warp's registers. With lane = 4 * quad + place, a lane holds
//
//     of A   (quad, place)        (quad + 8, place)
//     of B   (place, quad)
//     of C   (quad, 2 place)      (quad, 2 place + 1)
//            (quad + 8, 2 place)  (quad + 8, 2 place + 1)
#pragma once

#include <gpulab/detail/warp.cuh>

#include "core/place.h"

namespace TensorKernels::detail {

inline constexpr unsigned mmaRows = 16;
inline constexpr unsigned mmaColumns = 8;
inline constexpr unsigned mmaDepth = 4;

__device__ inline unsigned quadIndex() {
    return laneIndex() / 4;
}

__device__ inline unsigned placeInQuad() {
    return laneIndex() % 4;
}

/// The upper or the lower eight rows of the product. Before Ampere, shuffles do the same.
__device__ inline void multiplyAddHalf(double& left, double& right, double a, double b) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(left), "+d"(right)
        : "d"(a), "d"(b));
#else
#pragma unroll 1
    for (unsigned k = 0; k < mmaDepth; ++k) {
        const double ofRow = __shfl_sync(~0U, a, 4 * quadIndex() + k);
        left = fma(ofRow, __shfl_sync(~0U, b, 8 * placeInQuad() + k), left);
        right = fma(ofRow, __shfl_sync(~0U, b, 8 * placeInQuad() + 4 + k), right);
    }
#endif
}

/// C += A B. Every lane of the warp must call it.
__device__ inline void multiplyAdd(double (&c)[4], double aUpper, double aLower, double b) {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
        "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
        : "d"(aUpper), "d"(aLower), "d"(b));
#else
    multiplyAddHalf(c[0], c[1], aUpper, b);
    multiplyAddHalf(c[2], c[3], aLower, b);
#endif
}

} // namespace TensorKernels::detail
