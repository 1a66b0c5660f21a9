// Where an MM-estimate gives way. As the share of wrong samples nears a half, its scale grows until
// they are within reach; and a polynomial can lower the scale by bending into a dense cluster. Then
// some other curve has a clear majority: over half the samples lie about it as normal noise does,
// the others stand apart from them, and the MM-estimate suits that majority far worse.
//
// Any sample has a tight half, and skewed noise has a tight core. So each test here is one that
// such a half fails.
#pragma once

#include "solve/mm.h"

namespace RobustGD::detail {

/// How a curve's outliers lie.
enum class Outliers {
    Mingled, ///< They may be the noise's tails or the model's misfit, or they are too many.
    Apart,   ///< There is a gap between them and the inliers.
    Strewn,  ///< Far and wide or in a second heap, and at the same x as the inliers.
};

/// After findInliers().
template <class Team>
ROBUST_GD_SOLVER Outliers classifyOutliers(const Regression<Team>& model, const Inliers& found) {
    const double scale = workingScale(model, found.scale);
    const Sums<5> counts = model.team.sum(model.n, [&](std::size_t i) {
        const double residual = model.residual(i);
        const double scales = fabs(residual) / scale;
        const double isOutlier = model.has(i, Inlier) ? 0 : 1;
        const double isNear = scales < 2 * cutoff ? isOutlier : 0;
        return Sums<5>{{scales < 4 ? 1.0 : 0.0, isOutlier, isNear, residual > 0 ? isNear : 0,
                        scales < 3 * cutoff ? isOutlier - isNear : 0}};
    });
    // The near outliers are within twice the cutoff, and the next within three times.
    const auto [supporters, outliers, near, nearAbove, next] = counts.of;
    const auto n = static_cast<double>(model.n);
    // In the first part of a large model, a majority may fall short by chance.
    if (2 * supporters <= n - (model.n == partSamples ? 3 * sqrt(n) : 0)) {
        return Outliers::Mingled;
    }
    // Normal noise has 1.3% as many near outliers as inliers.
    if (near <= 0.04 * (n - outliers) + 1) {
        return Outliers::Apart;
    }
    // Skewed noise has them on one side only, where they do not grow denser further out.
    if (fmin(nearAbove, near - nearAbove) <= 0.01 * (n - outliers) && next <= 2 * near) {
        return Outliers::Mingled;
    }
    // Heavy tails have most of their outliers near. The root is for chance.
    if (near >= 0.6 * outliers - 2 * sqrt(outliers)) {
        return Outliers::Mingled;
    }
    // A misfit, or noise that grows, puts the outliers where the inliers are not. At the inliers'
    // own x, a new sample's leverage is p / freedom on average.
    const double leverages = model.team.sum(
        model.n, [&](std::size_t i) { return model.has(i, Inlier) ? 0 : leverage(model, i); });
    return leverages < 1.25 * outliers * model.p / found.freedom ? Outliers::Strewn
                                                                 : Outliers::Mingled;
}

/// Whether the inliers are far likelier under the model's weights than under the MM-estimate, whose
/// weights are in Workspace::saved.
///
/// Only samples that both curves accept can testify. So a curve gains nothing by a few wrong
/// samples that it alone passes through, such as the wrong part of a category.
template <class Team>
ROBUST_GD_SOLVER bool beatsMm(const Regression<Team>& model, const Inliers& found,
                              Outliers outliers, const Outcome& mm) {
    const double scale = workingScale(model, found.scale);
    // Strewn outliers cost MM precision by all its reach. A dense cluster makes its scale too
    // small, which is not what is to be judged.
    const double mmScale =
        fmax(outliers == Outliers::Strewn ? mm.reach / efficientReach : mm.scale, scale);
    const Sums<2> sums = model.team.sum(model.n, [&](std::size_t i) {
        const double ours = model.residual(i) / scale;
        const double theirs = model.residual(i, model.saved) / mmScale;
        const bool isShared = model.has(i, Inlier) && fabs(theirs) * mmScale < mm.reach;
        return isShared ? Sums<2>{{1, (theirs * theirs - ours * ours) / 2}} : Sums<2>{};
    });
    const auto [shared, ofResiduals] = sums.of;
    const double logRatio = log(mmScale / scale) + ofResiduals / shared;
    // For each inlier, what a scale 1.3 times too large would lose; and what a search finds by
    // chance in normal noise, about once in a few hundred fits.
    const double needed = 0.07 * (found.freedom + model.p) + 2 * model.p + 10;
    return shared == 0 || logRatio * found.freedom > needed;
}

} // namespace RobustGD::detail
