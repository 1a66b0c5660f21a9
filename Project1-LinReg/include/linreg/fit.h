// The result of a line fit.
#pragma once

#include <cstdint>
#include <limits>

#include <gpulab/device.h>

namespace LinReg {

enum class Status {
    Ok,
    TooFewPoints,   ///< Fewer than two, not counting dropped ones and those of weight 0.
    ConstantX,      ///< Through the origin, only if every x is 0.
    NotANumber,     ///< A NaN, without Options::dropNan.
    Infinite,       ///< An infinite x, y or weight.
    NegativeWeight, ///< A weight below 0.
    OutOfRange,     ///< Squares that a double cannot hold: a spread past 1e150 or below 1e-135.
    BadOffsets,     ///< A series in GPU memory that runs backwards or past the arrays' end.
};

/// A sentence for the user, such as "x is constant, so no line fits".
const char* describe(Status status);

/// y = slope * x + intercept. A figure that is undefined is NaN, and unless the status is Ok all
/// are. Weights are inverse variances, as in R's lm: only their ratios move the line and its
/// errors.
struct Fit {
    double slope = std::numeric_limits<double>::quiet_NaN();
    double intercept = std::numeric_limits<double>::quiet_NaN();
    /// These three are undefined for two points, which leave no freedom. Through the origin only
    /// interceptStderr is, always.
    double slopeStderr = std::numeric_limits<double>::quiet_NaN();
    double interceptStderr = std::numeric_limits<double>::quiet_NaN();
    double residualSd = std::numeric_limits<double>::quiet_NaN();
    /// Undefined for constant y. Through the origin, it measures y from 0 and not from its mean.
    double r2 = std::numeric_limits<double>::quiet_NaN();
    std::uint64_t n = 0;       ///< The points used.
    std::uint64_t dropped = 0; ///< The points left out for a NaN.
    Status status = Status::TooFewPoints;
    GpuLab::Device device = GpuLab::Device::Cpu; ///< Gpu if that read any of the points.
};

} // namespace LinReg
