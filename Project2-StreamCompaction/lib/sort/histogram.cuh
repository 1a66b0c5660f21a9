// Counting the keys before any is moved: one read of the input serves every pass.
#pragma once

#include <cstddef>

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/packet.cuh>
#include <gpulab/detail/warp.cuh>

#include "job.h"
#include "sort/key_order.h"

namespace StreamCompaction::detail {

using Count = unsigned long long; // The 64-bit type that atomicAdd takes.

inline constexpr unsigned histogramThreads = 1024;

/// Calls visit(key) for each key, in no order, with four 16-byte loads a thread in flight.
template <class Bits, class Visit>
__device__ void forEachKey(const Bits* keys, std::size_t size, Visit visit) {
    constexpr unsigned inFlight = 4;
    const std::size_t head = itemsBeforePackets(keys, size);
    const auto* vectors = reinterpret_cast<const Packet<Bits>*>(keys + head);
    const std::size_t batchVectors = inFlight * histogramThreads;
    // The same number for each block. What is left is shared out key by key.
    const std::size_t batches =
        (size - head) / Packet<Bits>::size / batchVectors / gridDim.x * gridDim.x;

    for (std::size_t batch = blockIdx.x; batch < batches; batch += gridDim.x) {
        Packet<Bits> loaded[inFlight];
#pragma unroll
        for (unsigned v = 0; v < inFlight; ++v) {
            loaded[v] = vectors[batch * batchVectors + v * histogramThreads + threadIdx.x];
        }
#pragma unroll
        for (const Packet<Bits>& vector : loaded) {
#pragma unroll
            for (const Bits key : vector.item) {
                visit(key);
            }
        }
    }
    if (globalThread() < head) {
        visit(keys[globalThread()]);
    }
    const std::size_t tail = head + batches * batchVectors * Packet<Bits>::size;
    for (std::size_t i = tail + globalThread(); i < size; i += inFlight * gridThreads()) {
        Bits loaded[inFlight];
#pragma unroll
        for (unsigned v = 0; v < inFlight; ++v) {
            loaded[v] = i + v * gridThreads() < size ? keys[i + v * gridThreads()] : 0;
        }
#pragma unroll
        for (unsigned v = 0; v < inFlight; ++v) {
            if (i + v * gridThreads() < size) {
                visit(loaded[v]);
            }
        }
    }
}

__device__ inline unsigned* clearedSharedCounters(unsigned count) {
    auto* counters = dynamicShared<unsigned>();
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
        counters[i] = 0;
    }
    __syncthreads();
    return counters;
}

/// Sets `*flag` if any thread of the block saw a bit outside `mask`. Also a barrier.
template <class Bits>
__device__ void reportIgnoredBits(Bits seen, Bits mask, Count* flag) {
    if (__syncthreads_or((seen & ~mask) != 0) && threadIdx.x == 0) {
        *flag = 1;
    }
}

/// Adds to counts[pass * radix + digit], for every pass. The block keeps `copies` of each counter
/// side by side and lane i uses copy i % copies: with 32, no two lanes ever meet in a bank.
/// Does nothing if `needed` points at 0.
template <class Bits>
__global__ void __launch_bounds__(histogramThreads)
    countDigits(const Bits* keys, std::size_t size, KeyOrder<Bits> order, unsigned copies,
                const Count* needed, Count* counts, Count* hasIgnoredBits) {
    if (needed != nullptr && *needed == 0) {
        return;
    }
    constexpr unsigned passes = sizeof(Bits);
    unsigned* counters = clearedSharedCounters(passes * radix * copies);
    unsigned* own = counters + threadIdx.x % copies;
    const Bits mask = order.mask();
    Bits seen = 0;
    forEachKey(keys, size, [&](Bits key) {
        const Bits code = order.encode(key);
        seen |= code;
#pragma unroll
        for (unsigned pass = 0; pass < passes; ++pass) {
            const Digit digit{pass * digitBits, radix - 1};
            atomicAdd(own + (pass * radix + digit(code & mask)) * copies, 1);
        }
    });
    reportIgnoredBits(seen, mask, hasIgnoredBits);

    for (unsigned bin = threadIdx.x; bin < passes * radix; bin += histogramThreads) {
        Count total = 0;
        for (unsigned copy = 0; copy < copies; ++copy) {
            total += counters[bin * copies + ((copy + bin) & (copies - 1))];
        }
        if (total != 0) {
            atomicAdd(counts + bin, total);
        }
    }
}

/// For the first `radix` threads of a block: the sum of the values of the threads below.
/// The whole block calls it.
template <class T>
__device__ T sumOfLowerDigits(T value) {
    __shared__ T warpSums[radix / warpLanes];
    T sum{};
    if (threadIdx.x < radix) {
        sum = warpInclusiveSum(value);
        if (laneIndex() == warpLanes - 1) {
            warpSums[warpIndex()] = sum;
        }
    }
    __syncthreads();
    if (threadIdx.x < radix) {
#pragma unroll
        for (unsigned warp = 0; warp < radix / warpLanes; ++warp) {
            sum += warp < warpIndex() ? warpSums[warp] : T{};
        }
    }
    return sum - value;
}

} // namespace StreamCompaction::detail
