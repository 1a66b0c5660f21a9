// How to fit. A call throws GpuLab::InputError for an option out of its range.
#pragma once

#include <cstdint>
#include <optional>

#include <gpulab/device.h>

namespace RobustGD {

enum class Method {
    /// An MM-estimate, with trimmed gradient descent among its starts.
    Auto,
    /// Trimmed gradient descent alone, in float32, on the data as they are and from weights of 1.
    TrimmedGd,
    /// Least trimmed squares: least squares on the samples that it suits best.
    Lts,
    /// Huber's loss, which a wild x or a large share of outliers defeats.
    Huber,
    /// Least squares, by QR.
    Ols,
};

/// The settings of trimmed gradient descent. Method::Auto applies them to standardised data.
struct Training {
    /// The share of the samples that may be wrong, from 0 to 0.5. Method::Lts uses it too.
    double epsilon = 0.49;
    /// A kept residual is dropped if it is more standard deviations than this from their mean.
    double zLimit = 2;
    /// No residual pulls harder than this. By default 10; for Method::Auto, 1. Method::Huber uses
    /// it too, in units of its scale, and by default 1.345.
    std::optional<double> huberDelta{};
    double learningRate = 0.01;
    std::uint64_t batch = 128;    ///< From 1 to 1024. A model with fewer samples takes them all.
    std::uint64_t steps = 10'000; ///< From 1 to 10^9. Method::Auto stops sooner if it can.
};

struct Options {
    Method method = Method::Auto;
    /// Of the polynomial, from 0 to 20. With several predictors it must be 1.
    std::uint64_t degree = 1;
    Training training{};
    std::uint64_t seed = 565; ///< Of the shuffle, and of the random starts.
    /// Auto takes the GPU for so many groups that it is faster, its start-up included.
    GpuLab::Device device = GpuLab::Device::Auto;
    /// Fixes the constant at 0. Not with Method::TrimmedGd.
    bool throughOrigin = false;
};

} // namespace RobustGD
