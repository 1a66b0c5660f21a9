// Categories. The library is only given their indicator columns, so it finds them again: a category
// is a run of two-valued predictors of which no sample has two at the higher value. Each of these
// is a level, and the samples that have none of them make one more.
#pragma once

#include "api/prepared.h"

namespace RobustGD::detail {

/// Method::Auto finds a large model's curve on its first partSamples samples, where a rare level
/// would have so few that most could be wrong by chance. This swaps more of them in: all, or at
/// least 32.
void bringRareLevelsForward(Prepared& prepared);

/// Whether half or more of the samples of some level of model m lack the flag Inlier.
/// `flags` are those of all the models.
bool hasDisputedLevel(const Prepared& prepared, std::size_t m, std::span<const std::uint8_t> flags);

} // namespace RobustGD::detail
