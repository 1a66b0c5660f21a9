// The result of a regression.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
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

/// Why a fit that was found may not be the one that is wanted.
enum class Doubt {
    None,
    ExactFit, ///< Over half the samples lie exactly on it, so all the others are outliers.
    /// Over a fifth of the samples are outliers, and at least three; or, for Method::Auto, half or
    /// more of those in one level of a category.
    ManyOutliers,
};

/// A sentence for the user.
const char* describe(Status status);
const char* describe(Doubt doubt);

/// Unless the status is Ok, the vectors are empty.
struct Fit {
    Status status = Status::TooFewSamples;
    std::size_t culprit = 0;
    std::uint64_t n = 0;       ///< The samples used, outliers included.
    std::uint64_t dropped = 0; ///< The samples left out for a NaN, or a weight of 0.

    /// The constant, and then one for each predictor, or for each power of the one predictor.
    std::vector<double> coefficients;
    /// The same for each predictor less its centre. Far from x = 0 a polynomial's plain terms
    /// cancel and lose all their digits; these do not.
    std::vector<double> centredCoefficients;
    std::vector<double> centres;

    /// The standard deviation of the inliers' noise. For Method::Ols, that of all the residuals.
    /// With Data::weights, it is that of a sample of weight 1.
    double scale = 0;
    /// The samples too far from the fit, as rising indices into the caller's arrays.
    std::vector<std::uint64_t> outliers;
    /// For Method::Lts, the samples whose squared residuals it minimised, likewise.
    std::vector<std::uint64_t> subset;
    /// False if the method ran out of steps before it settled.
    bool converged = false;
    GpuLab::Device device = GpuLab::Device::Cpu;

    /// For Method::Auto and Method::Ols, one for each coefficient; NaN for a constant fixed at 0.
    /// The p-values are two-sided, from Student's t with n less the coefficients as its freedom.
    std::vector<double> standardErrors;
    std::vector<double> pValues;
    /// For those methods, the share of y's variation that the fit explains: about the mean, or
    /// about 0 if through the origin. Method::Auto weighs each sample by its robustness weight.
    double r2 = std::numeric_limits<double>::quiet_NaN();
    /// The say that the method gave each sample, from 0 to 1, besides any of Data::weights. There
    /// is one for each sample of the group, in the caller's order: NaN for one that was left out.
    std::vector<double> robustnessWeights;
    Doubt doubt = Doubt::None;

    /// The fitted value at one value of each predictor. Throws GpuLab::InputError for another
    /// count, or if there is no fit.
    double predict(std::span<const double> x) const;
};

} // namespace RobustGD
