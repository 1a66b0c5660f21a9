// Which samples are inliers, and the scale of their noise. Each decides the other, so they are
// found in turn, growing from the samples nearest the fit. Nothing here needs to know how many are
// wrong.
#pragma once

#include "solve/lts.h"

namespace RobustGD::detail {

/// Of normal noise: what lies beyond the cutoff over what lies within, and the variance of the
/// latter.
inline constexpr double normalTails = 0.01258;
inline constexpr double varianceWithin = 0.91126;
/// The median size of normal noise, in standard deviations.
inline constexpr double normalMedian = 0.6744897502;

/// A sample this remote in x is never excused by its leverage.
inline constexpr double wildX = 300;

struct Inliers {
    double scale = 0;
    double band = 0;    ///< The largest residual that an inlier may have.
    double freedom = 1; ///< Their count less the weights'.
    double strays = 0;  ///< How many of them are wrong samples that fell near the fit by chance.
};

enum class Settling { Refit, KeepWeights };

template <class Team>
ROBUST_GD_SOLVER Inliers measureInliers(const Regression<Team>& model, double lastBand) {
    Inliers found;
    const double count = model.count(Inlier);
    found.freedom = fmax(count - model.p, 1.0);
    // Wrong samples that are strewn about are as dense within the band as beside it. Taken for
    // noise they would widen it, and let in more. Only a surplus that chance does not explain
    // counts.
    const auto outWithin = [&](double bands) {
        return model.team.sum(model.n, [&](std::size_t i) {
            return !model.has(i, Inlier) && fabs(model.residual(i)) < bands * lastBand ? 1.0 : 0.0;
        });
    };
    if (const double beside = outWithin(2),
        surplus = beside - normalTails * count - 3 * sqrt(beside);
        surplus > 0) {
        // The tail of a noise whose scale is too small thins out further on, and strays do not.
        const double further = outWithin(4) - beside;
        found.strays = fmax(fmin(fmin(surplus, further - 3 * sqrt(further)), count / 3), 0.0);
    }
    const double squares = sumOfSquares(model, Inlier);
    const double ofAll = squares / found.freedom;
    const double ofNoise = (squares - found.strays * lastBand * lastBand / 3) /
                           fmax(found.freedom - found.strays, 1.0);
    found.scale = sqrt(fmin(fmax(ofNoise, ofAll / 2), ofAll) / varianceWithin);
    // A few samples that were picked for fitting well understate the scale.
    const double scales = cutoff * (1 + 3 / found.freedom);
    found.band = fmax(scales * found.scale, model.resolutions[0]);
    return found;
}

/// Away from the inliers the fit itself is unsure, so a sample there may be further from it.
template <class Team>
ROBUST_GD_INLINE bool isNear(const Regression<Team>& model, std::size_t i, double band) {
    const double size = fabs(model.residual(i));
    const double limit = size <= band ? band : fmax(band, model.roundingAt(i));
    if (size <= limit || model.has(i, Inlier) || model.remoteness(i) > wildX) {
        return size <= limit && limit < infinity;
    }
    // Near them, the fit's whole variance would let in too many wrong samples of a small model. Far
    // off, one right sample is worth many.
    const double variance = leverage(model, i);
    return size <= limit * sqrt(1 + (variance < 10 ? variance / 2 : 2 * variance));
}

/// Grows them from the samples that trimming a share epsilon leaves, which stay marked InSubset,
/// until they stay the same.
template <class Team>
ROBUST_GD_SOLVER Inliers findInliers(const Regression<Team>& model, Settling how, double epsilon,
                                     unsigned maxSteps = 100) {
    constexpr unsigned dropsUntil = 30; // A sample on the edge could go in and out for ever.
    chooseSubset(model, model.keepCount(epsilon));
    model.mark(Inlier, [&](std::size_t i) { return model.has(i, InSubset); });
    Inliers found;
    double changes = 1;
    for (unsigned step = 0; step < maxSteps && changes > 0; ++step) {
        const Rows rows{Rows::Flagged, Inlier};
        how == Settling::Refit ? leastSquares(model, rows) : factorise(model, rows);
        found = measureInliers(model, found.band);
        changes = model.team.sum(model.n, [&](std::size_t i) {
            const bool stays = step >= dropsUntil && model.has(i, Inlier);
            return model.set(i, Inlier, stays || isNear(model, i, found.band));
        });
    }
    return found;
}

} // namespace RobustGD::detail
