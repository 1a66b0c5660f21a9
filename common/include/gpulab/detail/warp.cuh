// Sums across the 32 lanes of a warp. Every lane must make the call. The order of the additions is
// fixed, so floating-point results repeat bit for bit.
#pragma once

namespace GpuLab::detail {

inline constexpr unsigned warpLanes = 32;
inline constexpr unsigned allLanes = 0xFFFFFFFF;

__device__ inline unsigned laneIndex() {
    return threadIdx.x % warpLanes;
}

__device__ inline unsigned warpIndex() {
    return threadIdx.x / warpLanes;
}

/// The sum of all lanes' values, in every lane.
template <class T>
__device__ T warpSum(T value) {
#pragma unroll
    for (int distance = warpLanes / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(allLanes, value, distance);
    }
    return value;
}

/// The same for int or unsigned, in one instruction from sm_80.
template <class T>
__device__ T warpAdd(T value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(allLanes, value);
#else
    return warpSum(value);
#endif
}

/// The largest of all lanes' values, in every lane.
__device__ inline int warpMax(int value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(allLanes, value);
#else
    for (int distance = warpLanes / 2; distance > 0; distance /= 2) {
        value = max(value, __shfl_xor_sync(allLanes, value, distance));
    }
    return value;
#endif
}

/// The sum of the values of this lane and those below it.
template <class T>
__device__ T warpInclusiveSum(T value) {
#pragma unroll
    for (unsigned distance = 1; distance < warpLanes; distance *= 2) {
        const T below = __shfl_up_sync(allLanes, value, distance);
        if (laneIndex() >= distance) {
            value += below;
        }
    }
    return value;
}

template <class T>
__device__ T fromLastLane(T value) {
    return __shfl_sync(allLanes, value, warpLanes - 1);
}

} // namespace GpuLab::detail
