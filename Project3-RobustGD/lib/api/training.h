// The two methods that begin on the training ladder's top rung.
#pragma once

#include "prepared.h"

namespace RobustGD::detail {

/// For Method::Auto. Returns each model's weights for its standardised samples.
std::vector<double> trainStandardised(const Prepared& prepared, const Descent& descent, bool onGpu);

/// For Method::TrimmedGd. Returns each model's weights in the caller's units.
std::vector<double> trainAsGiven(const Data& data, const Prepared& prepared, const Descent& descent,
                                 bool onGpu);

/// Whether model m's weights, in the caller's units, fit much worse than those it started from.
bool hasDiverged(const Data& data, const Prepared& prepared, std::size_t m,
                 std::span<const double> weights, const Descent& descent);

} // namespace RobustGD::detail
