// Method::Auto: an MM-estimate (mm.h), whose last step starts from a clear majority if there is one
// that contradicts it (majority.h).
#pragma once

#include "solve/majority.h"

namespace RobustGD::detail {

/// Leaves the S-estimate, and returns its scale. Fewer samples have more local minima, and are
/// cheaper to search.
template <class Team>
ROBUST_GD_SOLVER double findSEstimate(const Regression<Team>& model, std::uint64_t seed,
                                      const double* trained) {
    const double eachWeight = fmax(1000 / static_cast<double>(model.n), 3.0);
    const auto starts = static_cast<unsigned>(fmin(8 + eachWeight * model.p, 500.0));
    const unsigned finalists = model.n <= 128 ? 6 : 2;
    searchStarts(
        model, seed, {starts, 128, finalists, 20, trained},
        [](const Regression<Team>& some, unsigned steps) { return lowerScale(some, steps); });
    const double scale = lowerScale(model, 1);
    if (model.isPolynomial || model.subsample(128).n == model.n) {
        return scale;
    }
    // The starts saw a subsample, where most of a category may be wrong by chance.
    model.copy(model.weights, model.saved);
    startAtMedian(model);
    const double ofMedian = lowerScale(model, 20);
    if (ofMedian < scale) {
        return ofMedian;
    }
    model.copy(model.saved, model.weights);
    return scale;
}

/// The steps S, M and D. The reach is by the larger scale: that of S is too small if the samples
/// are few, and that of D if the noise is skewed.
template <class Team>
ROBUST_GD_INLINE Outcome estimateMm(const Regression<Team>& model, std::uint64_t seed,
                                    const double* trained) {
    const double sScale = workingScale(model, findSEstimate(model, seed, trained));
    lowerLoss(model, efficientReach * sScale, 20, 0.05);
    findTaus(model, efficientReach * sScale);
    const double scale = adaptScale(model, sScale);
    return {.scale = scale, .reach = efficientReach * fmax(sScale, scale)};
}

/// Looks for a clear majority from three starts in turn. If it finds one, it leaves that curve and
/// its scale in place of the MM-estimate's.
template <class Team>
ROBUST_GD_SOLVER void deferToMajority(const Regression<Team>& model, const Task& task,
                                      const double* trained, Outcome& outcome) {
    model.copy(model.weights, model.saved);
    for (unsigned start = 0; start < 3; ++start) {
        // Descent from a flat line finds the simplest curve through the bulk, so it goes first. But
        // it leans towards wrong samples far out in x, and can stall between two parallel curves.
        if (start == 0) {
            model.copy(trained, model.weights);
        } else if (start == 1) {
            leastSquares(model, {Rows::Central});
        } else {
            searchLts(model, task.epsilon, task.seed, {16, 128, 2, 5});
        }
        const Inliers found = findInliers(model, Settling::Refit, task.epsilon, 20);
        const Outliers outliers = classifyOutliers(model, found);
        if (outliers != Outliers::Mingled && beatsMm(model, found, outliers, outcome)) {
            outcome.scale = found.scale;
            outcome.reach = workingScale(model, found.scale) *
                            (outliers == Outliers::Apart ? efficientReach : cautiousReach);
            outcome.isOfMajority = true;
            return;
        }
        model.copy(model.saved, model.weights);
    }
}

/// `trained` is where the trimmed descent ended.
template <class Team>
ROBUST_GD_INLINE Outcome solveAuto(const Regression<Team>& model, const Task& task,
                                   const double* trained) {
    Outcome outcome = estimateMm(model, task.seed, trained);
    deferToMajority(model, task, trained, outcome);
    outcome.converged = lowerLoss(model, outcome.reach, 500, 1e-3);
    findTaus(model, outcome.reach);
    addPrecision(precisionSums(model, outcome.reach), outcome);
    markOutliers(model, outcome);
    return outcome;
}

} // namespace RobustGD::detail
