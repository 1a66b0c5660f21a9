// Trimmed gradient descent as INSTRUCTIONS.md gives it, for the right submission and the wrong.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <gpulab/submission.h>

struct Residual {
    float value;
    std::size_t sample;
};

inline void dropFarOnes(std::vector<Residual>& kept, float zLimit) {
    for (std::size_t before = 0; before != kept.size();) {
        before = kept.size();
        double mean = 0;
        double variance = 0;
        for (const Residual& each : kept) {
            mean += each.value / static_cast<double>(before);
        }
        for (const Residual& each : kept) {
            variance += std::pow(each.value - mean, 2) / static_cast<double>(before);
        }
        const auto nearEnd = std::stable_partition(kept.begin(), kept.end(), [&](Residual each) {
            return std::abs(each.value - mean) <= zLimit * std::sqrt(variance);
        });
        kept.erase(nearEnd == kept.begin() ? kept.end() : nearEnd, kept.end());
    }
}

/// Keeps the residuals with the lowest sizeOf().
template <class SizeOf>
void trainAll(const Submission::Training& job, float* weights, SizeOf sizeOf) {
    const auto input = [&](unsigned j, std::size_t sample) {
        return j == 0 ? 1 : job.features[(j - 1) * job.samples + sample];
    };
    std::fill_n(weights, job.models * job.weightsEach, 1.0F);
    for (std::size_t m = 0; m < job.models; ++m, weights += job.weightsEach) {
        const std::size_t samples = job.offsets[m + 1] - job.offsets[m];
        const std::size_t batch = std::min<std::size_t>(job.batch, samples);
        for (std::size_t step = 0; step < job.steps; ++step) {
            std::vector<Residual> kept;
            for (std::size_t i = step * batch; i < (step + 1) * batch; ++i) {
                const std::size_t sample = job.offsets[m] + i % samples;
                kept.push_back({-job.y[sample], sample});
                for (unsigned j = 0; j < job.weightsEach; ++j) {
                    kept.back().value += weights[j] * input(j, sample);
                }
            }
            std::stable_sort(kept.begin(), kept.end(), [&](Residual a, Residual b) {
                return sizeOf(a.value) < sizeOf(b.value);
            });
            kept.resize(static_cast<std::size_t>(std::ceil((1 - job.epsilon) * batch - 1e-9)));
            dropFarOnes(kept, job.zLimit);
            for (unsigned j = 0; j < job.weightsEach; ++j) {
                float gradient = 0;
                for (const Residual& each : kept) {
                    gradient += std::clamp(each.value, -job.huberDelta, job.huberDelta) *
                                input(j, each.sample);
                }
                weights[j] -= job.learningRate * gradient / static_cast<float>(kept.size());
            }
        }
    }
}
