// Where a warp keeps a model's weights and its batch. Lane l has the samples at places l, l + 32
// and so on. Each layout has
//   Weights            with isStill() and store()
//   Batches            load() gives a step's Batch, and moveOn() whether the next begins a pass
//   residualsOf        the lane's predictions less their y
//   subtractGradient   which is the warp's sum of each sample's inputs times its slope
#pragma once

#include "train/warp_trim.cuh"

namespace RobustGD::detail {

/// A place past the batch's end reads its first sample, and is never kept.
__device__ inline std::size_t sampleOf(const Model& model, std::size_t first, unsigned item) {
    const unsigned place = item * warpLanes + laneIndex();
    return model.sampleAt(first, place < model.batch ? place : 0);
}

__device__ inline bool allAgree(bool mine) {
    return __all_sync(allLanes, mine) != 0;
}

inline constexpr unsigned registerItems = 4;

/// For up to 128 samples a batch and Count weights, or one fewer. Every lane has all the weights,
/// and the next batch is on its way to registers while this one is trimmed.
template <unsigned Count>
struct InRegisters {
    using Values = LaneValues<registerItems>;

    struct Weights {
        float of[Count];
        float earlier; ///< The lane's weight at the last isStill().

        __device__ explicit Weights(float start) : earlier(start) {
#pragma unroll
            for (float& weight : of) {
                weight = start;
            }
        }

        /// Lane j gets weight j, or else the first. An index that varies would move the array to
        /// memory.
        __device__ float ofLane() const {
            float mine = of[0];
#pragma unroll
            for (unsigned j = 1; j < Count; ++j) {
                mine = j == laneIndex() ? of[j] : mine;
            }
            return mine;
        }

        __device__ bool isStill(const Descent& descent) {
            return allAgree(descent.isStill(ofLane(), earlier));
        }

        __device__ void store(float* to, unsigned weightCount) const {
            if (laneIndex() < weightCount) {
                to[laneIndex()] = ofLane();
            }
        }
    };

    /// Column 0 is y. If the model has one weight fewer, the last column is 0.
    struct Batch {
        float column[Count][registerItems];

        __device__ Batch(const Model& model, unsigned weightCount, std::size_t first) {
            // Away from the end of the samples, a lane's four differ by constants, which are free.
            if (first + registerItems * warpLanes <= model.samples) {
                load(model, weightCount, first + laneIndex(),
                     [](unsigned i) { return i * warpLanes; });
            } else {
                load(model, weightCount, 0, [&](unsigned i) { return sampleOf(model, first, i); });
            }
        }

        template <class OffsetOf>
        __device__ void load(const Model& model, unsigned weightCount, std::size_t base,
                             OffsetOf offsetOf) {
#pragma unroll
            for (unsigned j = 0; j < Count; ++j) {
                const float* from =
                    (j == 0 ? model.y : model.features + (j - 1) * model.stride) + base;
#pragma unroll
                for (unsigned i = 0; i < registerItems; ++i) {
                    column[j][i] = j + 1 < Count || j < weightCount ? __ldg(from + offsetOf(i)) : 0;
                }
            }
        }
    };

    struct Batches {
        const Model model;
        unsigned weightCount;
        std::size_t first = 0; ///< Of the coming batch.
        Batch coming{model, weightCount, 0};

        __device__ Batch load() {
            const Batch batch = coming;
            first = model.sampleAt(first, model.batch);
            coming = {model, weightCount, first};
            return batch;
        }

        __device__ bool moveOn() const { return first < model.batch; }
    };

    __device__ static Values residualsOf(const Batch& batch, const Weights& weights) {
        Values residuals;
#pragma unroll
        for (unsigned i = 0; i < registerItems; ++i) {
            residuals.of[i] = weights.of[0] - batch.column[0][i];
#pragma unroll
            for (unsigned j = 1; j < Count; ++j) {
                residuals.of[i] += weights.of[j] * batch.column[j][i];
            }
        }
        return residuals;
    }

    __device__ static void subtractGradient(Weights& weights, const Batch& batch,
                                            const Values& slopes) {
#pragma unroll
        for (unsigned j = 0; j < Count; ++j) {
            float mine = 0;
#pragma unroll
            for (unsigned i = 0; i < registerItems; ++i) {
                mine += j == 0 ? slopes.of[i] : slopes.of[i] * batch.column[j][i];
            }
            weights.of[j] -= warpSum(mine);
        }
    }
};

/// For any model, with up to Items samples a lane. The batch does not fit in registers, so it is
/// read twice, a feature at a time. Lane l has weights l and l + 32.
template <unsigned Items>
struct InCache {
    static_assert(maxWeights == 2 * warpLanes);
    using Values = LaneValues<Items>;

    struct Weights {
        float low;
        float high;
        float earlierLow; ///< At the last isStill().
        float earlierHigh;

        __device__ explicit Weights(float start)
            : low(start), high(start), earlierLow(start), earlierHigh(start) {}

        __device__ bool isStill(const Descent& descent) {
            const bool isLowStill = descent.isStill(low, earlierLow);
            return allAgree(descent.isStill(high, earlierHigh) && isLowStill);
        }

        __device__ void store(float* to, unsigned weightCount) const {
            for (unsigned j = laneIndex(); j < weightCount; j += warpLanes) {
                to[j] = j < warpLanes ? low : high;
            }
        }
    };

    struct Batch {
        const Model model;
        unsigned weightCount;
        std::size_t first;

        __device__ float y(unsigned item) const { return model.y[sampleOf(model, first, item)]; }
        __device__ float input(unsigned j, unsigned item) const {
            return model.input(j, sampleOf(model, first, item));
        }
    };

    struct Batches {
        const Model model;
        unsigned weightCount;
        std::size_t first = 0; ///< Of the coming batch.

        __device__ Batch load() const { return {model, weightCount, first}; }

        __device__ bool moveOn() {
            first = model.sampleAt(first, model.batch);
            return first < model.batch;
        }
    };

    __device__ static Values residualsOf(const Batch& batch, const Weights& weights) {
        Values residuals;
#pragma unroll
        for (unsigned i = 0; i < Items; ++i) {
            residuals.of[i] = -batch.y(i);
        }
        for (unsigned j = 0; j < batch.weightCount; ++j) {
            const float weight =
                __shfl_sync(allLanes, j < warpLanes ? weights.low : weights.high, j % warpLanes);
#pragma unroll
            for (unsigned i = 0; i < Items; ++i) {
                residuals.of[i] += weight * batch.input(j, i);
            }
        }
        return residuals;
    }

    __device__ static void subtractGradient(Weights& weights, const Batch& batch,
                                            const Values& slopes) {
        for (unsigned j = 0; j < batch.weightCount; ++j) {
            float mine = 0;
#pragma unroll
            for (unsigned i = 0; i < Items; ++i) {
                mine += slopes.of[i] * batch.input(j, i);
            }
            const float total = warpSum(mine);
            weights.low -= j == laneIndex() ? total : 0;
            weights.high -= j == laneIndex() + warpLanes ? total : 0;
        }
    }
};

} // namespace RobustGD::detail
