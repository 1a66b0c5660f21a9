#pragma once

#include <gpulab/detail/warp.cuh>

#include "core/place.h"

namespace TensorKernels::detail {

/// The sum of all threads' values, in every thread, added in a fixed order. It is a barrier too.
/// `ofWarps` is shared memory, which may be used again after one more barrier.
__device__ inline double sumOverBlock(double value, double (&ofWarps)[warpLanes]) {
    value = warpSum(value);
    if (laneIndex() == 0) {
        ofWarps[warpIndex()] = value;
    }
    __syncthreads();
    return warpSum(laneIndex() < blockDim.x / warpLanes ? ofWarps[laneIndex()] : 0);
}

} // namespace TensorKernels::detail
