// What a rung is given: many linear models to train by trimmed gradient descent.
//
// A model's weights start equal. Each step takes its next batch of samples, round robin, and
//   1. finds the residuals, prediction minus y;
//   2. keeps the ceil((1 - epsilon) * batch) smallest in size, ties by position;
//   3. drops those more than zLimit population standard deviations from the mean of the kept ones,
//      again and again until none is, or all would be;
//   4. moves the weights along the mean Huber gradient of the rest.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include <gpulab/detail/host_device.h>
#include <gpulab/detail/parallel.h>
#include <gpulab/device.h>

namespace RobustGD::detail {

using namespace GpuLab::detail;

inline constexpr unsigned maxBatch = 1024;
inline constexpr unsigned maxWeights = 64;

struct Descent {
    double epsilon = 0.49; ///< From 0, and below 1.
    float zLimit = 2;
    float huberDelta = 10;
    float learningRate = 0.01F;
    unsigned batch = 128; ///< From 1 to maxBatch. A model with fewer samples takes them all.
    unsigned steps = 10'000;
    float start = 1; ///< Of every weight.
    /// A model stops early once no weight has moved this far over a stretch of steps.
    float tolerance = 0;

    static constexpr unsigned stretch = 256;

    GPULAB_HOST_DEVICE static bool endsStretch(unsigned step) { return (step + 1) % stretch == 0; }

    /// Whether a weight has stayed near `mark`, its value a stretch ago, which it then replaces.
    GPULAB_HOST_DEVICE bool isStill(float weight, float& mark) const {
        const float moved = fabsf(weight - mark);
        mark = weight;
        return moved < tolerance;
    }

    bool areStill(const float* weights, std::span<float> marks) const {
        bool still = true;
        for (std::size_t j = 0; j < marks.size(); ++j) {
            still &= isStill(weights[j], marks[j]);
        }
        return still;
    }
};

GPULAB_HOST_DEVICE inline std::size_t keepCountOf(double epsilon, std::size_t count) {
    // In doubles, (1 - 0.7) * 10 is a little over 3.
    return static_cast<std::size_t>(ceil((1 - epsilon) * static_cast<double>(count) * (1 - 1e-12)));
}

/// One model's part of a Job.
struct Model {
    const float* features;
    const float* y;
    float* weights;
    std::size_t stride; ///< From one feature to the next.
    std::size_t samples;
    unsigned batch;
    unsigned keepCount;

    /// The sample at a place of the batch that starts at sample `first`; or, at place `batch`, the
    /// next batch's first.
    GPULAB_HOST_DEVICE std::size_t sampleAt(std::size_t first, unsigned place) const {
        return first + place < samples ? first + place : first + place - samples;
    }

    /// What weight j multiplies. Weight 0 is the constant.
    GPULAB_HOST_DEVICE float input(unsigned j, std::size_t sample) const {
        return j == 0 ? 1 : features[(j - 1) * stride + sample];
    }
};

/// Every pointer is into the memory of the rung's processor. A GPU rung queues its work on
/// `stream`.
struct Job {
    /// A column of `sampleCount` values for each weight but the constant. Within a model, the
    /// samples are in random order.
    const float* features = nullptr;
    const float* y = nullptr;
    std::size_t sampleCount = 0;
    /// Model m has the samples from offsets[m] up to offsets[m + 1]. One with none, or with
    /// offsets out of range, is left alone.
    const std::uint64_t* offsets = nullptr;
    std::size_t modelCount = 0;
    unsigned weightCount = 0; ///< From 1 to maxWeights.
    Descent descent{};
    float* weights = nullptr; ///< The result, model by model.
    GpuLab::Stream stream = nullptr;

    GPULAB_HOST_DEVICE Model model(std::size_t m) const {
        if (offsets[m] >= offsets[m + 1] || offsets[m + 1] > sampleCount) {
            return {};
        }
        const std::size_t samples = offsets[m + 1] - offsets[m];
        const auto batch = static_cast<unsigned>(samples < descent.batch ? samples : descent.batch);
        const auto keepCount = static_cast<unsigned>(keepCountOf(descent.epsilon, batch));
        return {weightCount > 1 ? features + offsets[m] : nullptr,
                y + offsets[m],
                weights + m * weightCount,
                sampleCount,
                samples,
                batch,
                keepCount};
    }
};

/// The slope of the Huber loss: a residual pulls no harder than delta.
GPULAB_HOST_DEVICE inline float huberSlope(float residual, float delta) {
    const float capped = residual < delta ? residual : delta;
    return capped > -delta ? capped : -delta;
}

} // namespace RobustGD::detail
