// Method::Auto: an MM-estimate (mm.h), whose last step starts from a clear majority if there is one
// that contradicts it (majority.h).
#pragma once

#include "solve/majority.h"

namespace RobustGD::detail {

/// How hard to look for the S-estimate. Fewer samples have more local minima, and are cheaper to
/// search. Categories have many more, as each level may settle on one group of its samples or
/// another; they show in that p random samples do not determine the curve.
template <class Team>
ROBUST_GD_INLINE Search planSearch(const Regression<Team>& model, std::uint64_t seed,
                                   const double* trained) {
    constexpr double mostStarts = 500;
    const double p = model.p;
    const double eachWeight = fmax(1000 / static_cast<double>(model.n), 3.0);
    const bool hasCategories = !model.isPolynomial && !startAtRandom(model, seed, 0);
    // A start costs p^2 for each sample.
    const double starts = fmax(8 + eachWeight * p, hasCategories ? 1e5 / (p * p) : 0);
    const std::size_t subsample = hasCategories ? 256 : 128;
    return {.starts = static_cast<unsigned>(fmin(starts, mostStarts)),
            .subsample = subsample,
            .finalists = model.n <= subsample ? 6U : 2U,
            .finalSteps = 20,
            .hint = trained,
            .redrawsSingular = !model.isPolynomial};
}

/// Takes S steps from where start() puts the weights, and goes back unless they end below `scale`,
/// the present one. Returns the lower.
template <class Team, class Start>
ROBUST_GD_INLINE double challenge(const Regression<Team>& model, double scale, Start start) {
    model.copy(model.weights, model.saved);
    start();
    const double other = lowerScale(model, 20);
    if (other < scale) {
        return other;
    }
    model.copy(model.saved, model.weights);
    return scale;
}

/// Leaves the S-estimate, and returns its scale.
template <class Team>
ROBUST_GD_SOLVER double findSEstimate(const Regression<Team>& model, std::uint64_t seed,
                                      const double* trained) {
    searchStarts(
        model, seed, planSearch(model, seed, trained),
        [](const Regression<Team>& some, unsigned steps) { return lowerScale(some, steps); });
    double scale = lowerScale(model, 1);
    if (model.isPolynomial) {
        return scale;
    }
    // The starts may have seen a subsample, where most of a level can be wrong by chance.
    scale = challenge(model, scale, [&] { startAtMedian(model); });
    // A tight cluster far out in x draws nearly every start to itself. The curve then passes
    // through all of it, so the samples that the curve rejects are free of it.
    scale = challenge(model, scale, [&] {
        const double reach = robustReach * workingScale(model, scale);
        model.mark(InSubset, [&](std::size_t i) { return fabs(model.residual(i)) > reach; });
        leastSquares(model, {Rows::Flagged, InSubset});
    });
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
