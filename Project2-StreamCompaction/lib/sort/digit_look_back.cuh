// How a tile of a sorting pass learns, for each digit, how many keys with that digit the tiles
// before it hold. With 256 sums a tile, the scan's look-back would read too much. Here a tile first
// publishes its own counts and later replaces them by running totals, so a later tile walks back
// only as far as the nearest total (Merrill and Garland's decoupled look-back).
#pragma once

#include "sort/key_order.h"
#include <stream_compaction/detail/relaxed.cuh>

namespace StreamCompaction::detail {

/// A word for each tile and digit, zero before the first sweep. Its top two bits say which sweep
/// wrote it, so the board is never cleared. Thread d of a block handles digit d.
struct DigitBoard {
    static constexpr unsigned sweepShift = 30;
    static constexpr unsigned isTotal = 1U << 29;
    static constexpr unsigned countMask = isTotal - 1;

    unsigned* words;
    unsigned sweep; ///< From 1. A word is at most two sweeps old.

    __device__ unsigned* wordOf(unsigned tile) const {
        return words + (tile * radix + threadIdx.x);
    }

    __device__ void publishCount(unsigned tile, unsigned count) const {
        storeRelaxed(wordOf(tile), sweep << sweepShift | count);
    }

    /// Returns the count in all earlier tiles, and publishes the total that includes this one.
    /// It asks for `window` words at a time. Each asking is a round trip, but more words crowd L2.
    template <int window>
    __device__ unsigned countBefore(unsigned tile, unsigned ownCount) const {
        const unsigned emptyTotal = sweep << sweepShift | isTotal;
        unsigned before = 0;
        int next = static_cast<int>(tile) - 1;
        for (bool done = false; !done;) {
            unsigned seen[window];
#pragma unroll
            for (int i = 0; i < window; ++i) {
                seen[i] = next >= i ? loadRelaxed(wordOf(next - i)) : emptyTotal;
            }
            bool usable = true;
#pragma unroll
            for (const unsigned word : seen) {
                usable = usable && !done && (word ^ emptyTotal) >> sweepShift == 0;
                if (usable) {
                    before += word & countMask;
                    done = (word & isTotal) != 0;
                    --next;
                }
            }
        }
        storeRelaxed(wordOf(tile), emptyTotal | (before + ownCount));
        return before;
    }
};

} // namespace StreamCompaction::detail
