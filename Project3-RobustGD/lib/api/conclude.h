// From what the solvers left to a Fit, in the caller's units and order.
#pragma once

#include "api/solving.h"

namespace RobustGD::detail {

/// For a model that was solved. Its status is Ok or OutOfRange.
Fit conclude(const Prepared& prepared, const Solved& solved, std::size_t m, Method method);

} // namespace RobustGD::detail
