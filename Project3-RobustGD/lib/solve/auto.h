// Method::Auto: an MM-estimate (mm.h), whose last step starts from a clear majority if there is one
// that contradicts it (majority.h).
#pragma once

#include "solve/majority.h"

namespace RobustGD::detail {

/// Whether the scale has very many local minima. It has with few samples for each weight; and with
/// categories, where each level may settle on one group of its samples or another. Categories show
/// in that p random samples do not determine the curve.
template <class Team>
ROBUST_GD_INLINE bool hasManyMinima(const Regression<Team>& model, std::uint64_t seed) {
    return !model.isPolynomial && (model.n < 5 * model.p || !startAtRandom(model, seed, 0));
}

/// Fewer samples have more local minima, and are cheaper to search.
template <class Team>
ROBUST_GD_INLINE Search planSearch(const Regression<Team>& model, bool isThorough,
                                   const double* trained) {
    const double eachWeight = fmax((isThorough ? 8000 : 1000) / static_cast<double>(model.n), 3.0);
    const auto starts = static_cast<unsigned>(fmin(8 + eachWeight * model.p, 500.0));
    const std::size_t subsample = isThorough ? 256 : 128;
    const unsigned finalists = model.n > subsample ? 2 : isThorough ? maxFinalists : 6;
    return {.starts = starts,
            .subsample = subsample,
            .finalists = finalists,
            .finalSteps = 20,
            .firstSteps = isThorough ? 3U : 2U,
            .hint = trained,
            .redrawsSingular = !model.isPolynomial};
}

/// Least squares on the samples that an S step at this scale rejects. With several predictors, a
/// tight cluster far out in x draws nearly every start to itself. The curve then passes through all
/// of it, so these samples are free of it.
template <class Team>
ROBUST_GD_SOLVER void startAtRejected(const Regression<Team>& model, double scale) {
    const double reach = robustReach * workingScale(model, scale);
    model.mark(InSubset, [&](std::size_t i) { return fabs(model.residual(i)) > reach; });
    leastSquares(model, {Rows::Flagged, InSubset});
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
    const bool isThorough = hasManyMinima(model, seed);
    searchStarts(
        model, seed, planSearch(model, isThorough, trained),
        [](const Regression<Team>& some, unsigned steps) { return lowerScale(some, steps); });
    double scale = lowerScale(model, 1);
    if (model.isPolynomial) {
        return scale;
    }
    if (isThorough) {
        // The starts may have seen a subsample, where most of a level can be wrong by chance.
        scale = challenge(model, scale, [&] { startAtMedian(model); });
    }
    return challenge(model, scale, [&] { startAtRejected(model, scale); });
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

/// Looks for a clear majority from a few starts in turn. If it finds one, it leaves that curve and
/// its scale in place of the MM-estimate's.
template <class Team>
ROBUST_GD_SOLVER void deferToMajority(const Regression<Team>& model, const Task& task,
                                      const double* trained, Outcome& outcome) {
    model.copy(model.weights, model.saved);
    const unsigned starts = model.isPolynomial ? 3 : 4;
    for (unsigned start = 0; start < starts; ++start) {
        // Descent from a flat line finds the simplest curve through the bulk, so it goes first. But
        // it leans towards wrong samples far out in x, and can stall between two parallel curves.
        if (start == 0) {
            model.copy(trained, model.weights);
        } else if (start == 1) {
            leastSquares(model, {Rows::Central});
        } else if (start == 2) {
            searchLts(model, task.epsilon, task.seed, {16, 128, 2, 5});
        } else {
            startAtRejected(model, outcome.reach / efficientReach);
            lowerScale(model, 5);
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
