// Tukey's bisquare: a loss that begins as a square and levels off, so that a sample far enough from
// the fit has no pull on it at all.
#pragma once

#include "solve/task.h"

namespace RobustGD::detail {

/// The functions at u, a residual over the reach at which the loss is level. A NaN is beyond it.
class Bisquare {
public:
    ROBUST_GD_INLINE explicit Bisquare(double u) : square_(u * u < 1 ? u * u : 1) {}

    /// rho, from 0 to 1.
    ROBUST_GD_INLINE double loss() const { return 1 - weight() * rootOfWeight(); }
    /// psi(u) / u, where psi is the slope of rho / 6. From 1 to 0.
    ROBUST_GD_INLINE double weight() const { return rootOfWeight() * rootOfWeight(); }
    ROBUST_GD_INLINE double rootOfWeight() const { return 1 - square_; }
    /// psi(u) u.
    ROBUST_GD_INLINE double weightedSquare() const { return weight() * square_; }
    /// psi'(u).
    ROBUST_GD_INLINE double curvature() const { return rootOfWeight() * (1 - 5 * square_); }

private:
    double square_;
};

/// Reaches, in standard deviations of normal noise. With the first, its mean loss is a half; with
/// the others, a fit is 85% and 95% as efficient as least squares.
inline constexpr double robustReach = 1.547645;
inline constexpr double cautiousReach = 3.443690;
inline constexpr double efficientReach = 4.685061;
/// The variance of that noise, when the weights of efficientReach weigh it.
inline constexpr double weightedVariance = 0.828077;

} // namespace RobustGD::detail
