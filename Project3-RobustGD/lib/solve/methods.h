// Each method's work on one model. It leaves the weights, the flag Inlier and each sample's
// robustness weight.
#pragma once

#include "solve/auto.h"
#include "solve/parts.h"

namespace RobustGD::detail {

template <class Team>
ROBUST_GD_SOLVER void markWithinCutoff(const Regression<Team>& model, double scale) {
    model.mark(Inlier, [&](std::size_t i) {
        return fabs(model.residual(i)) <= fmax(cutoff * scale, model.roundingAt(i));
    });
}

template <class Team, class WeightOf>
ROBUST_GD_INLINE void setRobustness(const Regression<Team>& model, WeightOf weightOf) {
    model.team.forEach(
        model.n, [&](std::size_t i) { model.robustness[i] = static_cast<float>(weightOf(i)); });
}

/// Of the methods that trim: a sample counts in full or not at all.
template <class Team>
ROBUST_GD_INLINE void setRobustnessToSubset(const Regression<Team>& model) {
    setRobustness(model, [&](std::size_t i) { return model.has(i, InSubset) ? 1 : 0; });
}

template <class Team>
ROBUST_GD_INLINE Outcome solveOls(const Regression<Team>& model) {
    if (const unsigned dependent = leastSquares(model, {}); dependent < model.p) {
        return {Status::Collinear, dependent};
    }
    leastSquares(model, {}); // For the last digits.
    model.mark(Inlier, [](std::size_t) { return true; });
    const double squares = sumOfSquares(model, Inlier);
    const double scale = sqrt(squares / static_cast<double>(model.n - model.p));
    markWithinCutoff(model, scale);
    setRobustness(model, [](std::size_t) { return 1; });
    return {.scale = scale, .converged = true, .noise = scale, .unexplained = squares};
}

/// Reweighted least squares, with the median residual as the measure of the scale.
template <class Team>
ROBUST_GD_INLINE Outcome solveHuber(const Regression<Team>& model, double delta) {
    constexpr unsigned maxSteps = 500;
    Outcome outcome;
    for (unsigned step = 0; step < maxSteps && !outcome.converged; ++step) {
        const double median =
            (model.sizeOfResidual((model.n + 1) / 2) + model.sizeOfResidual(model.n / 2 + 1)) / 2;
        outcome.scale = median / normalMedian;
        leastSquares(model, {Rows::Capped, Inlier, fmax(delta * outcome.scale, 0x1p-50)});
        outcome.converged = lastMove(model) <= (1e-9 * outcome.scale + fifteenDigits) *
                                                   sqrt(static_cast<double>(model.n));
    }
    markWithinCutoff(model, outcome.scale);
    setRobustness(model, [&](std::size_t i) {
        const double size = fabs(model.residual(i));
        return model.has(i, Inlier) && outcome.scale == 0 ? 1
                                                          : fmin(1.0, delta * outcome.scale / size);
    });
    return outcome;
}

template <class Team>
ROBUST_GD_INLINE Outcome solveLts(const Regression<Team>& model, const Task& task) {
    searchLts(model, task.epsilon, task.seed, {500, 256, maxFinalists, maxConcentrations});
    const Concentrated best = concentrate(model, model.keepCount(task.epsilon), maxConcentrations);
    const double scale = findInliers(model, Settling::KeepWeights, task.epsilon).scale;
    setRobustnessToSubset(model);
    return {Status::Ok, 0, scale, best.isSettled && best.isDetermined};
}

/// Descent has converged if least squares on the samples that it keeps would hardly move the fit.
template <class Team>
ROBUST_GD_INLINE Outcome judgeDescent(const Regression<Team>& model, double epsilon) {
    const double scale = findInliers(model, Settling::KeepWeights, epsilon).scale;
    setRobustnessToSubset(model);
    model.copy(model.weights, model.saved);
    const bool isDetermined = leastSquares(model, {Rows::Flagged, InSubset}) == model.p;
    const double allowed = 0.7 * sqrt(sumOfSquares(model, InSubset)) +
                           1e-3 * sqrt(static_cast<double>(model.keepCount(epsilon)));
    model.copy(model.saved, model.weights);
    return {Status::Ok, 0, scale, isDetermined && lastMove(model) <= allowed && scale < infinity};
}

/// The first column that depends on those before it, or p. More samples cannot lower the rank, so
/// the first few usually settle it.
template <class Team>
ROBUST_GD_INLINE unsigned firstDependentColumn(const Regression<Team>& model) {
    const unsigned dependent = factorise(model.partFrom(0), {Rows::Levelled});
    return dependent < model.p && model.n > partSamples ? factorise(model, {Rows::Levelled})
                                                        : dependent;
}

template <class Team>
ROBUST_GD_INLINE Outcome solveByMethod(const Regression<Team>& model, const Task& task,
                                       const double* trained) {
    if (const unsigned dependent = firstDependentColumn(model); dependent < model.p) {
        return {Status::Collinear, dependent};
    }
    switch (task.method) {
    case Method::TrimmedGd:
        return judgeDescent(model, task.epsilon);
    case Method::Lts:
        return solveLts(model, task);
    case Method::Huber:
        return solveHuber(model, task.huberDelta);
    case Method::Ols:
        return solveOls(model);
    case Method::Auto:
        break;
    }
    Outcome outcome = solveAuto(model.partFrom(0), task, trained);
    outcome.converged = outcome.converged && model.n <= partSamples;
    return outcome;
}

/// The first stage, with a team for each model.
struct SolveModel {
    template <class Team>
    ROBUST_GD_INLINE void operator()(Team& team, double* memory, const Task& task,
                                     std::size_t m) const {
        const Regression<Team> model(team, memory, task, m);
        if (model.n > 0) {
            const double* const trained = task.weights + m * model.p;
            model.copy(trained, model.weights);
            storeFit(model, task, m, solveByMethod(model, task, trained));
        }
    }
};

/// run(count, stage) calls stage(team, memory, task, k) for each k below `count`, after all the
/// calls of the stage before. `memory` holds Workspace::size() doubles.
template <class Run>
void runStages(const Task& task, Run run) {
    run(task.modelCount, SolveModel{});
    if (task.partCount > 0) {
        for (unsigned step = 0; step < maxPartSteps; ++step) {
            run(task.partCount, FoldPart{});
            run(task.modelCount, MergeParts{step});
        }
        run(task.partCount, MarkPart{});
    }
}

} // namespace RobustGD::detail
