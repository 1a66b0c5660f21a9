// Least trimmed squares, by the concentration steps of Rousseeuw and Van Driessen (2006).
#pragma once

#include "solve/search.h"

namespace RobustGD::detail {

inline constexpr unsigned maxConcentrations = 200;

/// Puts the `keep` samples nearest the fit in the subset. Returns how many flags that changed.
template <class Team>
ROBUST_GD_SOLVER double chooseSubset(const Regression<Team>& model, std::size_t keep) {
    const std::uint64_t last = model.selectKey(keep);
    return model.team.sum(
        model.n, [&](std::size_t i) { return model.set(i, InSubset, model.rankKey(i) <= last); });
}

template <class Team>
ROBUST_GD_SOLVER double sumOfSquares(const Regression<Team>& model, Flag flag) {
    return model.team.sum(model.n, [&](std::size_t i) {
        const double residual = model.has(i, flag) ? model.residual(i) : 0;
        return residual * residual;
    });
}

struct Concentrated {
    double loss;
    bool isSettled;
    bool isDetermined; ///< Or else the subset leaves a weight open.
};

/// Fits the subset and chooses it again, which never raises its sum of squares, up to `steps`
/// times.
template <class Team>
ROBUST_GD_SOLVER Concentrated concentrate(const Regression<Team>& model, std::size_t keep,
                                          unsigned steps) {
    chooseSubset(model, keep);
    Concentrated result{infinity, false, false};
    for (unsigned step = 0; step < steps && !result.isSettled; ++step) {
        result.isDetermined = leastSquares(model, {Rows::Flagged, InSubset}) == model.p;
        const bool isSame = chooseSubset(model, keep) == 0;
        const double loss = sumOfSquares(model, InSubset);
        // Tied residuals can change places for ever.
        result.isSettled = isSame || !(loss < result.loss * (1 - 1e-9));
        result.loss = loss < infinity ? loss : infinity;
    }
    return result;
}

/// Leaves the best weights that it finds, or zeros.
template <class Team>
ROBUST_GD_SOLVER void searchLts(const Regression<Team>& model, double epsilon, std::uint64_t seed,
                                const Search& search) {
    searchStarts(model, seed, search, [&](const Regression<Team>& some, unsigned steps) {
        return concentrate(some, some.keepCount(epsilon), steps).loss;
    });
}

} // namespace RobustGD::detail
