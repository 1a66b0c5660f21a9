// Method::Auto, from where training ended.
//
// Descent from a flat line finds the simple curve through the bulk of the samples, where the least
// trimmed loss would bend into a cluster of wrong ones. But it can stall between two parallel
// lines, or lean towards wrong samples that lie far out in x. So its refitted curve defends its
// place against that of a short search for least trimmed squares, which must be clearly better.
#pragma once

#include "inliers.h"

namespace RobustGD::detail {

/// The squared residuals, in bands and each at most 1: of the champion's inliers, and of all.
struct CappedLoss {
    double ofInliers;
    double ofAll;
};

template <class Team>
ROBUST_GD_SOLVER CappedLoss cappedLoss(const Regression<Team>& model, double band) {
    const auto lossAt = [&](std::size_t i) {
        const double bands = model.residual(i) / band;
        return fmin(bands * bands, 1.0);
    };
    return {model.team.sum(model.n,
                           [&](std::size_t i) { return model.has(i, WasInlier) ? lossAt(i) : 0; }),
            model.team.sum(model.n, lossAt)};
}

/// Whether the rival, whose weights and inliers the model has, has far less noise. A dense cluster
/// can be tight by itself, so it must have less where the samples do not crowd, too.
template <class Team>
ROBUST_GD_INLINE bool isTighter(const Regression<Team>& model, const Inliers& rival,
                                const Inliers& champion) {
    const double needed = 0.7 * champion.scale;
    // Among few samples, a search finds a tight half by chance.
    if (!(rival.scale * (1 + 3 * model.p / rival.freedom) < needed)) {
        return false;
    }
    model.mark(Inlier, [&](std::size_t i) { return model.has(i, Inlier) && model.has(i, Evenly); });
    return settle(model, Settling::Doubt, rival.band).scale < needed;
}

/// Leaves the winner's weights, and returns its band.
template <class Team>
ROBUST_GD_SOLVER double holdContest(const Regression<Team>& model, const Task& task) {
    const Inliers champion = findInliers(model, Settling::Refit, task.epsilon);
    model.copy(model.weights, model.saved);
    model.mark(WasInlier, [&](std::size_t i) { return model.has(i, Inlier); });
    const CappedLoss before = cappedLoss(model, champion.band);

    searchLts(model, task.epsilon, task.seed, {60, 128, 3, 10});
    const Inliers rival = findInliers(model, Settling::Refit, task.epsilon);
    const CappedLoss after = cappedLoss(model, champion.band);
    // It suits the champion's inliers as well, and others besides: a rare category, say.
    const bool isWider =
        after.ofInliers < before.ofInliers + model.p && after.ofAll < before.ofAll - 0.5;
    if (!(champion.scale < HUGE_VAL) || isWider || isTighter(model, rival, champion)) {
        return rival.band;
    }
    model.copy(model.saved, model.weights);
    return champion.band;
}

template <class Team>
ROBUST_GD_INLINE Inliers finishAuto(const Regression<Team>& model, const Task& task) {
    const double band = holdContest(model.subsample(contestSamples), task);
    model.mark(Inlier, [&](std::size_t i) { return fabs(model.residual(i)) <= band; });
    const Inliers found = settle(model, Settling::Refit, band);
    if (found.strays == 0) {
        leastSquares(model, {Rows::Flagged, Inlier}); // For the last digits.
        return found;
    }
    // On the curve, the odds of a stray are half the strays over the others. Their count errs low.
    const double odds = found.strays / (found.freedom + model.p - found.strays);
    for (unsigned step = 0; step < 5; ++step) {
        leastSquares(model, {Rows::Likely, Inlier, found.scale, odds});
    }
    return settle(model, Settling::KeepWeights, found.band);
}

} // namespace RobustGD::detail
