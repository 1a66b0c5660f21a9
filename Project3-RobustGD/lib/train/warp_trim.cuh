// Steps 2 and 3 of the algorithm, by one warp. Lane l holds the residuals at places l, l + 32 and
// so on, and bit i of its `kept` says whether its residual i still counts.
#pragma once

#include <gpulab/detail/warp.cuh>

#include "job.h"
#include "train/cut.h"

namespace RobustGD::detail {

/// One for each of the lane's samples.
template <unsigned Items>
struct LaneValues {
    float of[Items];
};

struct Kept {
    unsigned bits;  ///< Of the lane's samples.
    unsigned count; ///< Across the warp.
};

/// Lane s remembers the cut of slot s.
class CutMemory {
public:
    __device__ Key recall() const { return __shfl_sync(allLanes, cut_, static_cast<int>(slot_)); }
    __device__ void note(Key cut) { cut_ = laneIndex() == slot_ ? cut : cut_; }
    __device__ void moveOn(bool startsPass) { slot_ = nextCutSlot(slot_, startsPass); }

private:
    static_assert(cutSlots == warpLanes);
    Key cut_ = Cut{}.key;
    unsigned slot_ = 0;
};

template <unsigned Items>
__device__ Kept keepSmallest(const LaneValues<Items>& residuals, const Model& model,
                             CutMemory& cuts) {
    Key keys[Items];
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
        keys[i] = i * warpLanes + laneIndex() < model.batch ? keyOf(residuals.of[i]) : noKey;
    }
    const Cut cut = findCut(cuts.recall(), model.keepCount, [&](Key probe) {
        unsigned count = 0;
#pragma unroll
        for (const Key key : keys) {
            count += key < probe ? 1 : 0;
        }
        return warpAdd(count);
    });
    cuts.note(cut.key);

    unsigned kept = 0;
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
        kept |= keys[i] < cut.key ? 1U << i : 0;
    }
    if (cut.ties > 0) {
        unsigned before = 0;
#pragma unroll
        for (unsigned i = 0; i < Items; ++i) {
            const unsigned tied = __ballot_sync(allLanes, keys[i] == cut.key);
            const unsigned rank = before + __popc(tied & ((1U << laneIndex()) - 1));
            kept |= keys[i] == cut.key && rank < cut.ties ? 1U << i : 0;
            before += __popc(tied);
        }
    }
    return {kept, model.keepCount};
}

/// Any one of the kept residuals, in every lane.
template <unsigned Items>
__device__ float someKept(const float (&residuals)[Items], unsigned kept) {
    float mine = 0;
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
        mine = kept >> i & 1 ? residuals[i] : mine;
    }
    return __shfl_sync(allLanes, mine,
                       __ffs(static_cast<int>(__ballot_sync(allLanes, kept != 0))) - 1);
}

/// `count` is the number kept across the warp. Returns how many are left.
template <unsigned Items>
__device__ unsigned dropInFloats(const float (&residuals)[Items], unsigned& kept, unsigned count,
                                 float zLimit) {
    // The sum and the sum of squares cross the warp together. They are taken from a kept residual,
    // and then from the last mean, so that the variance does not cancel.
    for (float centre = someKept(residuals, kept);;) {
        float away[Items];
        float sum = 0;
        float squares = 0;
#pragma unroll
        for (unsigned i = 0; i < Items; ++i) {
            away[i] = kept >> i & 1 ? residuals[i] - centre : 0;
            sum += away[i];
            squares += away[i] * away[i];
        }
        const float share = __fdividef(1, count);
        const float mean = warpSum(sum) * share;
        const float limit = zLimit * zLimit * (warpSum(squares) * share - mean * mean);

        unsigned stays = kept;
#pragma unroll
        for (unsigned i = 0; i < Items; ++i) {
            stays &= (away[i] - mean) * (away[i] - mean) > limit ? ~(1U << i) : ~0U;
        }
        const unsigned left = warpAdd(__popc(stays));
        if (left == count || left == 0) {
            return count;
        }
        kept = stays;
        count = left;
        centre += mean;
    }
}

/// The same for up to 128 residuals, and faster. A warp adds integers in one instruction and
/// floats in five, so the sums are in fixed point, with the largest kept residual as 2^23. Once the
/// variance is too small a part of that to keep its digits, the floats take over.
template <unsigned Items>
__device__ unsigned dropInFixedPoint(const float (&residuals)[Items], unsigned& kept,
                                     unsigned count, float zLimit) {
    constexpr float unit = 1 << 23;
    Key largest = 0;
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
        largest = max(largest, kept >> i & 1 ? keyOf(residuals[i]) : 0);
    }
    const float size = __int_as_float(warpMax(largest));
    if (!(size > 1e-30F && size < 1e30F)) {
        return dropInFloats(residuals, kept, count, zLimit);
    }
    const float scale = __fdividef(unit, size);
    bool counts[Items];
    float scaled[Items];
    int value[Items];
    int square[Items];
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
        counts[i] = kept >> i & 1;
        scaled[i] = residuals[i] * scale;
        value[i] = __float2int_rn(scaled[i]);
        square[i] = __float2int_rn(scaled[i] * (scaled[i] / unit));
    }

    for (;;) {
        int sum = 0;
        int squares = 0;
#pragma unroll
        for (unsigned i = 0; i < Items; ++i) {
            sum += counts[i] ? value[i] : 0;
            squares += counts[i] ? square[i] : 0;
        }
        const float share = __fdividef(1, count);
        const float mean = static_cast<float>(warpAdd(sum)) * share;
        const float variance = static_cast<float>(warpAdd(squares)) * (share * unit) - mean * mean;
        if (variance < unit * unit / 64) {
            return dropInFloats(residuals, kept, count, zLimit);
        }
        const float limit = zLimit * zLimit * variance;
        unsigned stays = 0;
        unsigned mine = 0;
#pragma unroll
        for (unsigned i = 0; i < Items; ++i) {
            counts[i] = counts[i] && (scaled[i] - mean) * (scaled[i] - mean) <= limit;
            stays |= counts[i] ? 1U << i : 0;
            mine += counts[i] ? 1 : 0;
        }
        const unsigned left = warpAdd(mine);
        if (left == count || left == 0) {
            return count;
        }
        kept = stays;
        count = left;
    }
}

template <unsigned Items>
__device__ Kept dropBeyondZScore(const LaneValues<Items>& residuals, Kept kept, float zLimit) {
    if constexpr (Items <= 4) {
        kept.count = dropInFixedPoint(residuals.of, kept.bits, kept.count, zLimit);
    } else {
        kept.count = dropInFloats(residuals.of, kept.bits, kept.count, zLimit);
    }
    return kept;
}

/// Each sample's share of the step: its Huber slope times the learning rate over the count, or 0 if
/// it was dropped.
template <unsigned Items>
__device__ LaneValues<Items> scaledHuberSlopes(const LaneValues<Items>& residuals, Kept kept,
                                               const Descent& descent) {
    const float rate = __fdividef(descent.learningRate, kept.count);
    LaneValues<Items> slopes;
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
        slopes.of[i] =
            kept.bits >> i & 1 ? rate * huberSlope(residuals.of[i], descent.huberDelta) : 0;
    }
    return slopes;
}

} // namespace RobustGD::detail
