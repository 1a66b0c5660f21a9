// The steps of an MM-estimate (Yohai 1987), with the scale of Koller and Stahel (2011).
//
//   S  the curve whose residuals have the least robust scale. Half the samples cannot carry it off,
//      but it wastes most of what the other half knows.
//   M  from there, the least bisquare loss at a fixed scale and a long reach. That is nearly as
//      precise as least squares, and still gives far samples no weight.
//   D  the scale again, from the residuals of M, each allowed for how hard its own sample pulls the
//      fit. The scale of S is too small when there are few samples for each weight.
#pragma once

#include "solve/inliers.h"

namespace RobustGD::detail {

/// What residuals are measured against. An exact fit has a scale of 0, and ratings would seem to.
template <class Team>
ROBUST_GD_INLINE double workingScale(const Regression<Team>& model, double scale) {
    return fmax(scale, model.resolutions[0] / cutoff);
}

ROBUST_GD_INLINE inline Rows bisquareRows(double reach) {
    return {Rows::Bisquare, Inlier, reach};
}

/// The scale at which the residuals' losses add up to half the degrees of freedom, by Newton's
/// method on its logarithm.
template <class Team>
ROBUST_GD_SOLVER double mScale(const Regression<Team>& model, double guess) {
    // A little more, or with just that many wild samples the scale would grow to reach them.
    const double wanted = static_cast<double>(model.n - model.p) / 2 + 0.1;
    const double least = workingScale(model, 0);
    double scale = guess;
    double limit = 1;
    double move = 0;
    for (unsigned step = 0; step < 40 && scale > least && scale < infinity; ++step) {
        const double perReach = 1 / (robustReach * scale);
        const Sums<2> sums = model.team.sum(model.n, [&](std::size_t i) {
            const Bisquare at(model.residual(i) * perReach);
            return Sums<2>{{at.loss(), 6 * at.weightedSquare()}};
        });
        const auto [loss, slope] = sums.of;
        limit /= (loss - wanted) * move < 0 ? 2 : 1; // It overshot.
        move = fmax(-limit, fmin((loss - wanted) / fmax(slope, 1e-9), limit));
        scale *= exp(move);
        if (fabs(move) < 0.01) { // What is left is about its square.
            break;
        }
    }
    return scale;
}

/// The S step: up to `steps` of reweighted least squares, none of which raises the scale. Returns
/// it.
template <class Team>
ROBUST_GD_SOLVER double lowerScale(const Regression<Team>& model, unsigned steps) {
    double scale = model.sizeOfResidual(model.majority()) / normalMedian;
    for (unsigned step = 0; step < steps && scale < infinity; ++step) {
        const double last = scale;
        leastSquares(model, bisquareRows(robustReach * workingScale(model, scale)));
        scale = mScale(model, scale);
        if (step > 0 && !(scale < last * (1 - 1e-4))) {
            break;
        }
    }
    return scale;
}

/// Whether the last move was below about this share of a standard error, or was only rounding.
template <class Team>
ROBUST_GD_INLINE bool hasSettled(const Regression<Team>& model, double reach, double share) {
    const double rounding = fifteenDigits * sqrt(static_cast<double>(model.n));
    return lastMove(model) <= share * reach / efficientReach + rounding;
}

/// The M step. Returns whether it settled.
template <class Team>
ROBUST_GD_SOLVER bool lowerLoss(const Regression<Team>& model, double reach, unsigned steps,
                                double tolerance) {
    for (unsigned step = 0; step < steps; ++step) {
        leastSquares(model, bisquareRows(reach));
        if (hasSettled(model, reach, tolerance)) {
            return true;
        }
    }
    return false;
}

/// After an M step, puts in Regression::robustness each sample's tau: the size of its residual
/// over that of its noise. Least squares has sqrt(1 - leverage), and the bisquare nearly so.
template <class Team>
ROBUST_GD_SOLVER void findTaus(const Regression<Team>& model, double reach) {
    model.team.forEach(model.n, [&](std::size_t i) {
        const double weight = Bisquare(model.residual(i) / reach).weight();
        const double own = weight > 0 ? fmin(weight * leverage(model, i), 1.0) : 0;
        model.robustness[i] = static_cast<float>(sqrt(1 - 0.947 * own) * (1 - 0.09 * own));
    });
}

/// With u = residual / (tau reach): the sums of tau^2 w(u) u^2 and of tau^2 w(u).
template <class Team>
ROBUST_GD_SOLVER Sums<2> spreadSums(const Regression<Team>& model, double scale) {
    const double reach = efficientReach * workingScale(model, scale);
    return model.team.sum(model.n, [&](std::size_t i) {
        const double tau = model.robustness[i];
        const Bisquare at(model.residual(i) / (tau * reach));
        return Sums<2>{{tau * tau * at.weightedSquare(), tau * tau * at.weight()}};
    });
}

/// The weighted standard deviation of the residuals, by the spreadSums() at `scale`.
template <class Team>
ROBUST_GD_INLINE double nextScale(const Regression<Team>& model, const Sums<2>& sums,
                                  double scale) {
    const auto [squares, weights] = sums.of;
    return efficientReach * workingScale(model, scale) *
           sqrt(squares / (weightedVariance * weights));
}

/// The D step, after findTaus(). Returns the scale that its own weights give back.
template <class Team>
ROBUST_GD_SOLVER double adaptScale(const Regression<Team>& model, double scale) {
    for (unsigned step = 0; step < 30; ++step) {
        const double last = scale;
        scale = nextScale(model, spreadSums(model, last), last);
        if (!(fabs(scale - last) > 1e-3 * last)) {
            break;
        }
    }
    return scale;
}

/// After findTaus(): the sums of psi^2 and psi' at residual / (tau reach), and of w and w u^2 at
/// u = residual / reach.
template <class Team>
ROBUST_GD_SOLVER Sums<4> precisionSums(const Regression<Team>& model, double reach) {
    return model.team.sum(model.n, [&](std::size_t i) {
        const double u = model.residual(i) / reach;
        const Bisquare plain(u);
        const Bisquare adapted(u / model.robustness[i]);
        return Sums<4>{{adapted.weightedSquare() * adapted.weight(), adapted.curvature(),
                        plain.weight(), plain.weightedSquare()}};
    });
}

/// Fills in what standard errors and R^2 need, by the precisionSums() of all the samples.
ROBUST_GD_INLINE inline void addPrecision(const Sums<4>& sums, Outcome& outcome) {
    const auto [psiSquares, curvature, weights, squares] = sums.of;
    // Huber's variance of an M-estimate is mean psi^2 / (mean psi')^2 times that of least squares.
    // The triangle is of the weighted rows, which the mean weight makes up for.
    outcome.noise = outcome.reach * sqrt(psiSquares * weights) / fabs(curvature);
    // The weights shrink the residuals, which Renaud and Victoria-Feser's (2010) R^2 undoes.
    outcome.unexplained = outcome.reach * outcome.reach * squares / weightedVariance;
}

/// After the last M step: leaves each sample's bisquare weight and its flag Inlier.
template <class Team>
ROBUST_GD_SOLVER void markOutliers(const Regression<Team>& model, const Outcome& outcome) {
    const double limit = cutoff * workingScale(model, outcome.scale);
    model.team.forEach(model.n, [&](std::size_t i) {
        const double size = fabs(model.residual(i));
        double weight = Bisquare(size / outcome.reach).weight();
        bool isInlier = size <= limit;
        if (!isInlier && size < model.roundingAt(i)) {
            isInlier = true;
            weight = 1;
        } else if (!isInlier && model.remoteness(i) <= wildX) {
            // Far from the other samples the fit is less sure than the sample itself.
            isInlier = size <= limit * sqrt(leverage(model, i));
        }
        model.set(i, Inlier, isInlier);
        model.robustness[i] = static_cast<float>(weight);
    });
}

} // namespace RobustGD::detail
