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

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/scratch.h>
#include <stream_compaction/detail/relaxed.cuh>
#include <stream_compaction/detail/sums.cuh>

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
    // Waiting blocks crowd L2 with requests, so each takes two words.
    static constexpr unsigned pairs = (sizeof(T) + 7) / 8;
    // Cache lines of their own. Packed together, hundreds of blocks would poll a line that is still
    // being written, which costs a scan a sixth of its speed.
    static constexpr unsigned slotPairs = (pairs + 7) / 8 * 8;

public:
    static std::size_t bytesFor(std::size_t tiles) {
        return (tiles + tiles / groupTiles + tiles / runTiles) * slotPairs * sizeof(ulonglong2);
    }

    explicit SumBoard(const ScratchLease& tagged)
        : slots_(static_cast<ulonglong2*>(tagged.data())), tag_(tagged.tag()) {}

    __device__ void publish(std::size_t slot, T sum) const {
        std::uint32_t parts[pairs][2]{};
        memcpy(parts, &sum, sizeof(T));
        const std::uint64_t tag = std::uint64_t{tag_} << 32;
        for (unsigned k = 0; k < pairs; ++k) {
            storeRelaxed(slots_ + slot * slotPairs + k, {tag | parts[k][0], tag | parts[k][1]});
        }
    }

    /// Waits for up to 32 slots, and gives their sum to every lane of the calling warp.
    template <class Add>
    __device__ T awaitSum(std::size_t first, unsigned count, const Add& add) const {
        std::uint32_t parts[pairs][2]{};
        for (bool ready = laneIndex() >= count; !ready;) {
            ready = true;
            for (unsigned k = 0; k < pairs; ++k) {
                const ulonglong2* const slot = slots_ + (first + laneIndex()) * slotPairs;
                const ulonglong2 words = loadRelaxed(slot + k);
                ready &= words.x >> 32 == tag_ && words.y >> 32 == tag_;
                parts[k][0] = static_cast<std::uint32_t>(words.x);
                parts[k][1] = static_cast<std::uint32_t>(words.y);
            }
        }
        T value;
        memcpy(&value, parts, sizeof(T));
        return warpTotal(value, add);
    }

private:
    ulonglong2* slots_;
    std::uint32_t tag_;
};

// The board holds the tiles' slots, then the groups', then the runs'.

__device__ inline std::size_t groupSlot(unsigned group) {
    return gridDim.x + group;
}

__device__ inline std::size_t runSlot(unsigned run) {
    return groupSlot(gridDim.x / groupTiles) + run;
}

// Which warp fetches which part of the diagram. Warps 1 to 5 each take a recent group.
inline constexpr unsigned ownGroupWarp = 0;
inline constexpr unsigned olderGroupsWarp = recentGroups + 1;
inline constexpr unsigned earlierRunsWarp = recentGroups + 2;
inline constexpr unsigned lookBackWarps = recentGroups + 3;

/// The calling warp's part of the sum of all earlier tiles.
template <class T, class Add>
__device__ T awaitPart(const SumBoard<T>& board, const Add& add) {
    const unsigned warp = warpIndex();
    const unsigned group = blockIdx.x / groupTiles;
    const unsigned firstRecent = group - min(group, recentGroups);
    const unsigned run = firstRecent / runGroups;
    if (warp == ownGroupWarp) {
        return board.awaitSum(group * groupTiles, blockIdx.x % groupTiles, add);
    }
    if (warp <= group - firstRecent) {
        return board.awaitSum((group - warp) * groupTiles, groupTiles, add);
    }
    if (warp == olderGroupsWarp) {
        return board.awaitSum(groupSlot(run * runGroups), firstRecent % runGroups, add);
    }
    if (warp == earlierRunsWarp && run > 0) {
        return board.awaitSum(runSlot(run - 1), 1, add);
    }
    return T{};
}

/// Takes each warp's sum, and returns the sum of all the warps before it in the whole grid.
/// The whole block calls it, once.
template <unsigned Threads, class T, class Add>
__device__ T sumBeforeWarp(T ownSum, const SumBoard<T>& board, const Add& add) {
    constexpr unsigned warps = Threads / warpLanes;
    static_assert(warps >= lookBackWarps);
    __shared__ T warpSums[warps];
    __shared__ T parts[warps];
    const auto sumOfFirstWarps = [&](unsigned count) {
        return warpTotal(laneIndex() < count ? warpSums[laneIndex()] : T{}, add);
    };
    const unsigned tile = blockIdx.x;
    const bool publishes = threadIdx.x == ownGroupWarp * warpLanes;

    if (laneIndex() == 0) {
        warpSums[warpIndex()] = ownSum;
    }
    __syncthreads();
    const T tileSum = warpIndex() == ownGroupWarp ? sumOfFirstWarps(warps) : T{};
    if (publishes) {
        board.publish(tile, tileSum);
    }

    const T part = awaitPart(board, add);
    if (publishes && (tile + 1) % groupTiles == 0) {
        board.publish(groupSlot(tile / groupTiles), add(part, tileSum));
    }
    if (laneIndex() == 0) {
        parts[warpIndex()] = part;
    }
    const T earlierWarps = sumOfFirstWarps(warpIndex());
    __syncthreads();

    T earlierTiles{};
#pragma unroll
    for (unsigned i = 0; i < lookBackWarps; ++i) {
        earlierTiles = add(parts[i], earlierTiles); // The parts go from right to left.
    }
    if (publishes && (tile + 1) % runTiles == 0) {
        board.publish(runSlot(tile / runTiles), add(earlierTiles, tileSum));
    }
    return add(earlierTiles, earlierWarps);
}

} // namespace StreamCompaction::detail
