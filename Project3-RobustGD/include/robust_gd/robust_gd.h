// Linear and polynomial regression on data of which up to half is wrong.
//
//     const RobustGD::Fit line = RobustGD::fit({{x}, y});
//     const RobustGD::Fit plane = RobustGD::fit({{x1, x2}, y}, {.method = RobustGD::Method::Lts});
//
// Every call throws GpuLab::InputError for arrays of unequal length, and GpuLab::DeviceError if it
// needs a GPU and there is none. The same input, seed and device give the same bits, whatever the
// number of threads.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <gpulab/device_span.h>
#include <robust_gd/fit.h>
#include <robust_gd/options.h>

namespace RobustGD {

/// Host memory, in any order. A sample with a NaN is left out and counted. A model may have up to
/// 2^32 - 1 samples.
struct Data {
    std::vector<std::span<const double>> x; ///< From 1 to 63 predictors.
    std::span<const double> y;
    /// None, or each sample's inverse variance, up to a factor. A sample of weight 0 is left out
    /// and counted, and a negative weight is an InputError. Not with Method::TrimmedGd.
    std::span<const double> weights{};
};

/// The predictors that stand for a category: for each level but level 0, a column that is 1 where
/// `levels` has it and otherwise 0. A level of `levelCount` or more is missing, and gives NaN.
std::vector<std::vector<double>> indicatorsOf(std::span<const std::uint32_t> levels,
                                              std::size_t levelCount);

/// Throws InputError, with the cause, in place of any status but Ok.
Fit fit(const Data& data, const Options& options = {});

/// A fit for each group, all at once, and each as fit() would give it. Sample i belongs to
/// groups[i], which is below `groupCount`. A group that has no fit says so in its status.
std::vector<Fit> fitGroups(const Data& data, std::span<const std::uint32_t> groups,
                           std::size_t groupCount, const Options& options = {});

/// Many models' samples in GPU memory. Those of each model must be in random order.
struct DeviceModels {
    /// Up to 63 columns, one after another, each as long as y. The constant needs none.
    GpuLab::DeviceSpan<const float> features;
    GpuLab::DeviceSpan<const float> y;
    /// Model m has the samples from offsets[m] up to offsets[m + 1].
    GpuLab::DeviceSpan<const std::uint64_t> offsets;
};

/// Queues trimmed gradient descent, from weights of 1, on `stream`. It neither waits nor allocates.
/// `weights` gets each model's in turn, the constant first. Unless its status is Ok, they are 0.
/// Ok says that it did not diverge, not that the steps were enough.
void train(const DeviceModels& models, GpuLab::DeviceSpan<float> weights,
           GpuLab::DeviceSpan<Status> statuses, GpuLab::Stream stream = nullptr,
           const Training& training = {});

} // namespace RobustGD
