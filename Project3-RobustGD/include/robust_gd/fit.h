// The result of a regression.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <gpulab/device.h>

namespace RobustGD {

enum class Status {
    Ok,
    TooFewSamples, ///< There must be more than coefficients.
    Collinear,     ///< The samples do not determine the coefficient Fit::culprit.
    Infinite,      ///< An infinite x or y.
    OutOfRange,    ///< A coefficient, or a square on the way to one, that a double cannot hold.
    Diverged,      ///< Gradient descent moved away from the data.
    BadOffsets,    ///< A model in GPU memory that has no samples, or runs past the arrays' end.
};

/// A sentence for the user.
const char* describe(Status status);

/// Unless the status is Ok, the vectors are empty.
struct Fit {
    Status status = Status::TooFewSamples;
    std::size_t culprit = 0;
    std::uint64_t n = 0;       ///< The samples used, outliers included.
    std::uint64_t dropped = 0; ///< The samples left out for a NaN.

    /// The constant, and then one for each predictor, or for each power of the one predictor.
    std::vector<double> coefficients;
    /// The same for each predictor less its centre. Far from x = 0 a polynomial's plain terms
    /// cancel and lose all their digits; these do not.
    std::vector<double> centredCoefficients;
    std::vector<double> centres;

    /// The standard deviation of the inliers' noise. For Method::Ols, that of all the residuals.
    double scale = 0;
    /// The samples too far from the fit, as rising indices into the caller's arrays.
    std::vector<std::uint64_t> outliers;
    /// For Method::Lts, the samples whose squared residuals it minimised, likewise.
    std::vector<std::uint64_t> subset;
    /// False if the method ran out of steps before it settled.
    bool converged = false;
    GpuLab::Device device = GpuLab::Device::Cpu;

    /// The fitted value at one value of each predictor. Throws GpuLab::InputError for another
    /// count, or if there is no fit.
    double predict(std::span<const double> x) const;
};

} // namespace RobustGD
