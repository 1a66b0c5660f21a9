// The caller's samples, sorted into models, shuffled and standardised.
#pragma once

#include <gpulab/buffer.h>
#include <robust_gd/robust_gd.h>

#include "solve/task.h"

namespace RobustGD::detail {

/// A standardised value is (value - centre) / unit.
struct Frame {
    double centre = 0;
    double unit = 1;
};

/// A model that cannot have a fit has no samples here, and its Fit says why.
struct Prepared {
    std::size_t predictorCount = 0;
    unsigned weightCount = 0; ///< With the constant, even if that is fixed at 0.
    bool throughOrigin = false;
    std::vector<Fit> fits;
    /// The caller's indices, group by group, whether they are used or not.
    GpuLab::HostBuffer<std::uint64_t> members;
    std::vector<std::uint64_t> memberOffsets;
    /// The samples that are used, model by model: each one's place among its group's members.
    GpuLab::HostBuffer<std::uint32_t> places;
    std::vector<std::uint64_t> offsets;
    /// As in a Task: y and each predictor, and then the roots of any weights.
    GpuLab::HostBuffer<double> columns;
    /// Of y and each predictor, model by model. The centre is the median, and the unit a power of
    /// two near the median distance from it, so that standardising rounds little or nothing. A
    /// model through the origin has centres of 0.
    std::vector<Frame> frames;
    std::vector<double> spreads;     ///< That median distance in those units, and never 0.
    std::vector<double> resolutions; ///< As in a Task.
    /// What each model's roots were divided by; empty without weights.
    std::vector<double> rootUnits;

    bool isPolynomial() const { return predictorCount == 1; }
    /// The weights that the solvers find.
    unsigned freeCount() const { return weightCount - (throughOrigin ? 1 : 0); }
    std::size_t sampleCount() const { return offsets.back(); }
    std::size_t sizeOf(std::size_t m) const { return offsets[m + 1] - offsets[m]; }
    /// The caller's index of model m's sample i.
    std::uint64_t rowOf(std::size_t m, std::size_t i) const {
        return members.data()[memberOffsets[m] + places.data()[offsets[m] + i]];
    }
    std::span<const double> column(std::size_t m, std::size_t index) const {
        return columns.span().subspan(index * sampleCount() + offsets[m], sizeOf(m));
    }
    std::span<const Frame> framesOf(std::size_t m) const {
        return std::span(frames).subspan(m * (predictorCount + 1), predictorCount + 1);
    }
};

/// With no `groups`, all the samples are in the one group.
Prepared prepare(const Data& data, std::span<const std::uint32_t> groups, std::size_t groupCount,
                 const Options& options);

/// Turns the weights of predictors (x - centre) / unit into those of x.
void undoFrames(std::span<double> weights, std::span<const Frame> ofPredictors);

} // namespace RobustGD::detail
