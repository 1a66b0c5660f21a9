// Selection without sorting. To keep the k smallest residuals it is enough to find a cut that has
// exactly k below it, and counting what is below a guess is a few vector instructions. Samples come
// round again with much the same residuals, so a search that starts at their last cut ends in a few
// counts.
#pragma once

#include <cstdint>
#include <cstring>

#include <gpulab/detail/host_device.h>

namespace RobustGD::detail {

/// A float's bits without the sign are in the order of its size. They are signed here because SSE2
/// compares only those.
using Key = std::int32_t;

/// Above every sample's key: for places past the end of a batch.
inline constexpr Key noKey = 0x7FFFFFFF;

GPULAB_HOST_DEVICE inline Key keyOf(float residual) {
    constexpr Key infinity = 0x7F800000; // A NaN counts as that.
    Key key = 0;
    memcpy(&key, &residual, sizeof(key));
    key &= 0x7FFFFFFF;
    return key < infinity ? key : infinity;
}

/// Keep the keys below `key`, and the first `ties` of those equal to it.
struct Cut {
    Key key = 0x3F800000; // 1.0
    unsigned ties = 0;
};

/// Which of the remembered cuts a batch uses: they go by its place in the pass over the samples.
inline constexpr unsigned cutSlots = 32;

GPULAB_HOST_DEVICE inline unsigned nextCutSlot(unsigned slot, bool startsPass) {
    return startsPass ? 0 : (slot + 1) % cutSlots;
}

/// countBelow(key) counts the batch's keys. `wanted` is from 1 to the batch's size.
template <class CountBelow>
GPULAB_HOST_DEVICE Cut findCut(Key guess, unsigned wanted, CountBelow countBelow) {
    // Fewer than `wanted` keys are below `low`, and at least that many below `high`.
    Key low = 0;
    Key high = noKey;
    unsigned belowLow = 0;
    Key stride = 1 << 18; // About 2% of the residual's size.
    for (Key probe = guess; high - low > 1;) {
        const unsigned below = countBelow(probe);
        if (below == wanted) {
            return {probe, 0};
        }
        const bool isLow = below < wanted;
        low = isLow ? probe : low;
        high = isLow ? high : probe;
        belowLow = isLow ? below : belowLow;
        // Strides that double until the cut is passed, and then halves of what is left.
        const Key half = (high - low) >> 1;
        const Key move = stride < half ? stride : half;
        probe = isLow ? low + move : high - move;
        stride = 2 * move;
    }
    return {low, wanted - belowLow};
}

} // namespace RobustGD::detail
