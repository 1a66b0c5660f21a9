// How a tile learns the sum of all the tiles before it, within one launch.
//
// Each tile publishes its own sum as soon as it has it. The last tile of each group of 32 also
// publishes the group's sum, and the last of each run of 32 groups the running total. The warps of
// a block then fetch, side by side:
//
//   | earlier runs | older groups of the run | 5 recent groups | own group so far | this tile
//      one total       up to 31 group sums    32 tile sums each  up to 31 tile sums
//
// Recent groups are read tile by tile because their sums may not be out yet. So a tile hardly ever
// waits for another's look-back. And the additions are the same on every run, whoever finishes
// first, so a floating-point scan repeats bit for bit.
//
// A tile waits only for tiles of a lower blockIdx. Like CUB's scan, this relies on the GPU starting
// blocks in that order.
#pragma once

#include <cstdint>
#include <cstring>

#include <gpulab/detail/scratch.h>

#include "relaxed.cuh"
#include "vector.cuh"

namespace StreamCompaction::detail {

inline constexpr unsigned groupTiles = warpLanes;
inline constexpr unsigned runGroups = warpLanes;
inline constexpr unsigned runTiles = groupTiles * runGroups;
inline constexpr unsigned recentGroups = 5;

/// Write-once slots in global memory. Each 64-bit word holds 32 bits of a sum and the launch's tag.
/// A word is stored whole, so a reader that sees the tag has the data too, without a fence; and
/// what earlier launches left has other tags, so nothing has to be cleared.
template <class T>
class SumBoard {
    static constexpr unsigned words = sizeof(T) / 4;
    // A cache line each. Packed together, hundreds of blocks would poll a line that is still being
    // written, which costs a scan a sixth of its speed.
    static constexpr unsigned slotWords = 16;

public:
    static std::size_t bytesFor(std::size_t tiles) {
        return (tiles + tiles / groupTiles + tiles / runTiles) * slotWords * sizeof(std::uint64_t);
    }

    explicit SumBoard(const ScratchLease& tagged)
        : slots_(static_cast<std::uint64_t*>(tagged.data())), tag_(tagged.tag()) {}

    __device__ void publish(std::size_t slot, T sum) const {
        std::uint32_t parts[words];
        memcpy(parts, &sum, sizeof(T));
        for (unsigned w = 0; w < words; ++w) {
            storeRelaxed(slots_ + slot * slotWords + w, std::uint64_t{tag_} << 32 | parts[w]);
        }
    }

    /// Waits for up to 32 slots, and gives their sum to every lane of the calling warp.
    __device__ T awaitSum(std::size_t first, unsigned count) const {
        std::uint32_t parts[words]{};
        for (bool ready = laneIndex() >= count; !ready;) {
            ready = true;
            for (unsigned w = 0; w < words; ++w) {
                const std::uint64_t word =
                    loadRelaxed(slots_ + (first + laneIndex()) * slotWords + w);
                ready &= word >> 32 == tag_;
                parts[w] = static_cast<std::uint32_t>(word);
            }
        }
        T value;
        memcpy(&value, parts, sizeof(T));
        return warpSum(value);
    }

private:
    std::uint64_t* slots_;
    std::uint32_t tag_;
};

/// Takes each warp's sum, and returns the sum of all the warps before it in the whole grid.
/// The whole block calls it, once.
template <unsigned Threads, class T>
__device__ T sumBeforeWarp(T ownSum, const SumBoard<T>& board) {
    constexpr unsigned warps = Threads / warpLanes;
    constexpr unsigned parts = recentGroups + 3;
    static_assert(warps >= parts, "each part of the look-back has a warp");
    __shared__ T warpSums[warps];
    __shared__ T partSums[warps];

    const unsigned tile = blockIdx.x;
    const unsigned group = tile / groupTiles;
    const unsigned oldGroups = group - min(group, recentGroups);
    const unsigned oldRuns = oldGroups / runGroups;
    const std::size_t groupSlots = gridDim.x;
    const std::size_t runSlots = groupSlots + gridDim.x / groupTiles;
    const unsigned warp = warpIndex();
    const bool leads = laneIndex() == 0;

    if (leads) {
        warpSums[warp] = ownSum;
    }
    __syncthreads();

    T tileSum{};
    T part{};
    if (warp == 0) {
        tileSum = warpSum(laneIndex() < warps ? warpSums[laneIndex()] : T{});
        if (leads) {
            board.publish(tile, tileSum);
        }
        part = board.awaitSum(tile - tile % groupTiles, tile % groupTiles);
        if (leads && (tile + 1) % groupTiles == 0) {
            board.publish(groupSlots + group, part + tileSum);
        }
    } else if (warp <= group - oldGroups) {
        part = board.awaitSum(std::size_t{group - warp} * groupTiles, groupTiles);
    } else if (warp == parts - 2) {
        part =
            board.awaitSum(groupSlots + oldGroups - oldGroups % runGroups, oldGroups % runGroups);
    } else if (warp == parts - 1 && oldRuns > 0) {
        part = board.awaitSum(runSlots + oldRuns - 1, 1);
    }
    const T earlierWarps = warpSum(laneIndex() < warp ? warpSums[laneIndex()] : T{});
    if (leads) {
        partSums[warp] = part;
    }
    __syncthreads();

    T earlierTiles{};
#pragma unroll
    for (unsigned i = 0; i < parts; ++i) {
        earlierTiles += partSums[i];
    }
    if (threadIdx.x == 0 && (tile + 1) % runTiles == 0) {
        board.publish(runSlots + tile / runTiles, earlierTiles + tileSum);
    }
    return earlierTiles + earlierWarps;
}

} // namespace StreamCompaction::detail
