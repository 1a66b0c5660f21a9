// Student's t distribution.
#pragma once

namespace RobustGD::detail {

/// The chance of a value at least as far from 0 as t, to about 9 digits. NaN if t is.
double twoSidedPValue(double t, double freedom);

} // namespace RobustGD::detail
