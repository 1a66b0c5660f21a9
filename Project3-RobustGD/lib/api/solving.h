// Hands the prepared samples to the solvers, on either processor.
#pragma once

#include "api/prepared.h"

namespace RobustGD::detail {

/// As in a Task.
struct Solved {
    std::vector<double> weights;
    std::vector<std::uint8_t> flags;
    std::vector<float> robustness;
    std::vector<double> triangles;
    std::vector<Outcome> outcomes;
};

/// `starts` has Prepared::weightCount weights for each model.
Solved solve(const Prepared& prepared, const Options& options, std::span<const double> starts,
             bool onGpu);

} // namespace RobustGD::detail
