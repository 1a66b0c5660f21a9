// Barriers, fences, shuffles and votes.
#pragma once

#include <time.h>

#include <device_launch_parameters.h>
#include <gpulab/emulator/calls.h>

GPULAB_STAND_IN void __syncthreads() {
    GpuLab::Emulator::waitForBlock(false);
}
GPULAB_STAND_IN int __syncthreads_count(int vote) {
    return static_cast<int>(GpuLab::Emulator::waitForBlock(vote != 0));
}
GPULAB_STAND_IN int __syncthreads_or(int vote) {
    return __syncthreads_count(vote) != 0;
}
GPULAB_STAND_IN int __syncthreads_and(int vote) {
    return !__syncthreads_or(!vote);
}

GPULAB_STAND_IN void __threadfence() {
    GpuLab::Emulator::fence();
}
GPULAB_STAND_IN void __threadfence_block() {
    __threadfence();
}
GPULAB_STAND_IN void __threadfence_system() {
    __threadfence();
}
inline long long clock64() {
    return clock();
}
inline void __nanosleep(unsigned) {}
[[noreturn]] inline void __trap() {
    __builtin_abort();
}

GPULAB_STAND_IN unsigned __activemask() {
    return GpuLab::Emulator::activeLanes();
}
GPULAB_STAND_IN unsigned __ballot_sync(unsigned mask, int vote) {
    return GpuLab::Emulator::lanesWith(mask, vote != 0, 1);
}
GPULAB_STAND_IN void __syncwarp(unsigned mask = ~0U) {
    __ballot_sync(mask, 0);
}
GPULAB_STAND_IN int __any_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, vote) != 0;
}
GPULAB_STAND_IN int __all_sync(unsigned mask, int vote) {
    return !__any_sync(mask, !vote);
}
template <class T>
GPULAB_STAND_IN unsigned __match_any_sync(unsigned mask, T value) {
    const auto bits = GpuLab::Emulator::bitsAs<std::uint64_t>(value);
    return GpuLab::Emulator::lanesWith(mask, bits, bits);
}

// A shuffle stays within its segment of `width` lanes. Past the edge a lane gets its own value.

template <class T>
GPULAB_STAND_IN auto __shfl_sync(unsigned mask, T value, int source, int width = warpSize) {
    using namespace GpuLab::Emulator;
    const unsigned lane = (ownLane() & -width) | (source & (width - 1));
    return bitsAs<decltype(+value)>(shuffle(mask, bitsAs<std::uint64_t>(+value), lane));
}
template <class T>
GPULAB_STAND_IN auto __shfl_up_sync(unsigned mask, T value, unsigned by, int width = warpSize) {
    const unsigned own = GpuLab::Emulator::ownLane() & (width - 1);
    return __shfl_sync(mask, value, own >= by ? own - by : own, width);
}
template <class T>
GPULAB_STAND_IN auto __shfl_down_sync(unsigned mask, T value, unsigned by, int width = warpSize) {
    const unsigned own = GpuLab::Emulator::ownLane() & (width - 1);
    return __shfl_sync(mask, value, by < width - own ? own + by : own, width);
}
template <class T>
GPULAB_STAND_IN auto __shfl_xor_sync(unsigned mask, T value, int bits, int width = warpSize) {
    const unsigned own = GpuLab::Emulator::ownLane();
    return __shfl_sync(mask, value, (own ^ bits) <= (own | (width - 1)) ? own ^ bits : own);
}

#define GPULAB_REDUCE(name, combined)                                                              \
    template <class T>                                                                             \
    GPULAB_STAND_IN T __reduce_##name##_sync(unsigned mask, T value) {                             \
        unsigned rest = __ballot_sync(mask, 1);                                                    \
        T a = __shfl_sync(mask, value, __builtin_ctz(rest));                                       \
        while ((rest &= rest - 1) != 0) {                                                          \
            const T b = __shfl_sync(mask, value, __builtin_ctz(rest));                             \
            a = combined;                                                                          \
        }                                                                                          \
        return a;                                                                                  \
    }
GPULAB_REDUCE(add, a + b)
GPULAB_REDUCE(min, a < b ? a : b)
GPULAB_REDUCE(max, a < b ? b : a)
GPULAB_REDUCE(and, (a & b))
GPULAB_REDUCE(or, a | b)
GPULAB_REDUCE(xor, a ^ b)
#undef GPULAB_REDUCE
