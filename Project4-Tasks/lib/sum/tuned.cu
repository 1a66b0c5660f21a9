// The tuned sum. The memory is busy only while many loads are under way, so a thread asks for four
// packets of 16 bytes before it adds the first, and goes on through the array with its total in
// registers. The few totals are merged in a fixed order, with no atomics, so floats repeat exactly.
#include <algorithm>

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/packet.cuh>
#include <gpulab/detail/scratch.h>
#include <gpulab/detail/warp.cuh>

#include "sum/rungs.h"

namespace Tasks::detail {
namespace {

constexpr unsigned sumBlock = 512;
constexpr unsigned packetsAtOnce = 4;
constexpr unsigned tilePackets = sumBlock * packetsAtOnce;
constexpr unsigned blocksPerMultiprocessor = 16;

template <class Total>
__device__ Total mergeAcrossWarp(Total total) {
    for (int distance = warpLanes / 2; distance > 0; distance /= 2) {
        Total other;
        other.low = __shfl_down_sync(allLanes, total.low, distance);
        other.high = __shfl_down_sync(allLanes, total.high, distance);
        total.merge(other);
    }
    return total;
}

// Thread 0 gets the result.
template <class Total>
__device__ Total mergeAcrossBlock(Total total) {
    constexpr unsigned warps = sumBlock / warpLanes;
    Total* const ofWarp = dynamicShared<Total>();
    total = mergeAcrossWarp(total);
    if (laneIndex() == 0) {
        ofWarp[warpIndex()] = total;
    }
    __syncthreads();
    return mergeAcrossWarp(threadIdx.x < warps ? ofWarp[threadIdx.x] : Total{});
}

template <class T, unsigned Count>
__device__ void addPackets(TotalOf<T>& total, const Packet<T> (&packets)[Count]) {
    std::int64_t plain = 0; // Enough for a few int32, and cheaper than 128 bits.
#pragma unroll
    for (unsigned i = 0; i < Count * Packet<T>::size; ++i) {
        const T value = packets[i / Packet<T>::size].item[i % Packet<T>::size];
        if constexpr (std::same_as<T, std::int32_t>) {
            plain += value;
        } else {
            total.add(value);
        }
    }
    if constexpr (std::same_as<T, std::int32_t>) {
        total.add(plain);
    }
}

// A single block writes the result itself.
template <class T>
__global__ void __launch_bounds__(sumBlock) sumTiles(SumJob<T> job, TotalOf<T>* ofBlock) {
    const std::size_t head = itemsBeforePackets(job.values, job.size);
    const auto* const packets = reinterpret_cast<const Packet<T>*>(job.values + head);
    const std::size_t tiles = (job.size - head) / Packet<T>::size / tilePackets;
    TotalOf<T> total;
    for (std::size_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
        Packet<T> mine[packetsAtOnce];
#pragma unroll
        for (unsigned k = 0; k < packetsAtOnce; ++k) {
            mine[k] = packets[tile * tilePackets + k * sumBlock + threadIdx.x];
        }
        addPackets(total, mine);
    }

    // What lies before and after the whole tiles.
    const std::size_t tiled = tiles * tilePackets * Packet<T>::size;
    for (std::size_t i = globalThread(); i < job.size - tiled; i += gridThreads()) {
        total.add(job.values[i < head ? i : i + tiled]);
    }

    total = mergeAcrossBlock(total);
    if (threadIdx.x == 0 && gridDim.x == 1) {
        *job.result = total.result();
    } else if (threadIdx.x == 0) {
        ofBlock[blockIdx.x] = total;
    }
}

template <class Total, class Result>
__global__ void __launch_bounds__(sumBlock)
    sumBlocks(const Total* ofBlock, unsigned blocks, Result* result) {
    Total total;
    for (unsigned block = threadIdx.x; block < blocks; block += sumBlock) {
        total.merge(ofBlock[block]);
    }
    total = mergeAcrossBlock(total);
    if (threadIdx.x == 0) {
        *result = total.result();
    }
}

} // namespace

template <Number T>
void tunedSum(const SumJob<T>& job) {
    constexpr std::size_t sharedBytes = sumBlock / warpLanes * sizeof(TotalOf<T>);
    const auto blocks = static_cast<unsigned>(
        std::clamp<std::size_t>(job.size / Packet<T>::size / tilePackets, 1,
                                GpuLab::gpuInfo().multiprocessors * blocksPerMultiprocessor));
    const DeviceScratch<TotalOf<T>> ofBlock(blocks, job.stream);
    sumTiles<<<blocks, sumBlock, sharedBytes, job.stream>>>(job, ofBlock.data());
    if (blocks > 1) {
        sumBlocks<<<1, sumBlock, sharedBytes, job.stream>>>(ofBlock.data(), blocks, job.result);
    }
    GpuLab::checkLaunch("tunedSum");
}

template void tunedSum(const SumJob<std::int32_t>&);
template void tunedSum(const SumJob<std::int64_t>&);
template void tunedSum(const SumJob<float>&);
template void tunedSum(const SumJob<double>&);

} // namespace Tasks::detail
