// Scaling by a power of two, which rounds nothing. A kernel brings its largest entry near 1, so
// that no square that matters overflows or underflows, and scales its results back.
#pragma once

#include <gpulab/detail/warp.cuh>

#include "core/place.h"

namespace TensorKernels::detail {

/// The upper 32 bits without the sign. They grow with the magnitude, and a NaN's are the largest.
__device__ inline int topWordOf(float value) {
    return __float_as_int(value) & 0x7FFFFFFF;
}

__device__ inline int topWordOf(double value) {
    return __double2hiint(value) & 0x7FFFFFFF;
}

template <class T>
class Scaling {
public:
    Scaling() = default;
    /// `largest` is the largest top word of the entries.
    __device__ explicit Scaling(int largest) : biasedExponent_(largest >> fractionBits) {}

    __device__ bool isFinite() const { return biasedExponent_ <= 2 * bias; }

    /// What brings the largest entry near 1, and what takes it back. Both are normal numbers.
    __device__ T down() const { return powerOfTwo(-exponent()); }
    __device__ T up() const { return powerOfTwo(exponent()); }

private:
    static constexpr int bias = sizeof(T) == sizeof(float) ? 127 : 1023;
    static constexpr int fractionBits = sizeof(T) == sizeof(float) ? 23 : 20; // In the top word.

    __device__ int exponent() const { return min(max(biasedExponent_, 1), 2 * bias - 1) - bias; }

    __device__ static T powerOfTwo(int exponent) {
        const int topWord = (exponent + bias) << fractionBits;
        if constexpr (sizeof(T) == sizeof(float)) {
            return __int_as_float(topWord);
        } else {
            return __hiloint2double(topWord, 0);
        }
    }

    int biasedExponent_;
};

/// For `size` entries. All of the block's threads must call it.
template <class T>
__device__ Scaling<T> scalingByBlock(const T* entries, unsigned size) {
    __shared__ int largest;
    if (threadIdx.x == 0) {
        largest = 0;
    }
    __syncthreads();
    int most = 0;
#pragma unroll 4
    for (unsigned i = threadIdx.x; i < size; i += blockDim.x) {
        most = max(most, topWordOf(entries[i]));
    }
    if (const int inWarp = warpMax(most); laneIndex() == 0) {
        atomicMax(&largest, inWarp);
    }
    __syncthreads();
    return Scaling<T>(largest);
}

} // namespace TensorKernels::detail
