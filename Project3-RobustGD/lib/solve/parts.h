// Method::Auto for a model too large for one team. Its first part has found the curve and the
// scale: it is a random sample, with more of any rare level of a category (api/levels.h). What is
// left is the M step on all the samples, and each of its iterations is two stages: a team for each
// part folds that part's rows into a triangle, and then a team for each model folds those triangles
// into one (a tall and skinny QR) and moves the weights.
#pragma once

#include "solve/mm.h"

namespace RobustGD::detail {

inline constexpr unsigned maxPartSteps = 60;

template <class Team>
ROBUST_GD_INLINE void storeFit(const Regression<Team>& model, const Task& task, std::size_t m,
                               const Outcome& outcome) {
    model.copy(model.weights, task.weights + m * model.p);
    model.copyTriangle(model.triangle, task.triangles + m * task.triangleSize());
    model.team.once([&] { task.outcomes[m] = outcome; });
}

/// Part k, with its model's weights.
template <class Team>
ROBUST_GD_INLINE Regression<Team> loadPart(Team& team, double* memory, const Task& task,
                                           std::size_t k) {
    const Part place = task.parts[k];
    const auto part = Regression<Team>(team, memory, task, place.model).partFrom(place.first);
    part.copy(task.weights + place.model * part.p, part.weights);
    return part;
}

ROBUST_GD_INLINE inline bool isFinished(const Outcome& outcome) {
    return outcome.status != Status::Ok || outcome.converged;
}

struct FoldPart {
    template <class Team>
    ROBUST_GD_INLINE void operator()(Team& team, double* memory, const Task& task,
                                     std::size_t k) const {
        const Outcome outcome = task.outcomes[task.parts[k].model];
        if (isFinished(outcome)) {
            return;
        }
        const Regression<Team> part = loadPart(team, memory, task, k);
        foldRows(part, bisquareRows(outcome.reach));
        part.copyTriangle(part.triangle, task.partTriangles + k * task.triangleSize());

        // Among so many samples none has a leverage to speak of, so each tau is 1.
        team.forEach(part.n, [&](std::size_t i) { part.robustness[i] = 1; });
        const Moments sums{spreadSums(part, outcome.scale), precisionSums(part, outcome.reach)};
        team.once([&] { task.partMoments[k] = sums; });
    }
};

/// Leaves in the model's triangle the R of `count` rows, which lie one after another.
template <class Team>
ROBUST_GD_INLINE void foldStack(const Regression<Team>& model, const double* rows,
                                std::size_t count) {
    const unsigned width = model.p + 1;
    const unsigned height = Workspace::tileRows(model.p);
    model.team.forEach(model.p * width, [&](std::size_t i) { model.triangle[i] = 0; });
    for (std::size_t first = 0; first < count; first += height) {
        const auto size = static_cast<unsigned>(count - first < height ? count - first : height);
        model.team.forEach(size * width, [&](std::size_t k) {
            model.tile[k % width * height + k / width] = rows[first * width + k];
        });
        foldTile(model, size, 0);
    }
}

struct MergeParts {
    /// The first part's scale is within a few percent, and each D step divides that by about three.
    static constexpr unsigned fewestSteps = 3;

    unsigned step;

    template <class Team>
    ROBUST_GD_INLINE void operator()(Team& team, double* memory, const Task& task,
                                     std::size_t m) const {
        const std::size_t first = task.partOffsets[m];
        const std::size_t count = task.partOffsets[m + 1] - first;
        if (count == 0 || isFinished(task.outcomes[m])) {
            return;
        }
        Outcome outcome = task.outcomes[m];
        const Regression<Team> model(team, memory, task, m);
        model.copy(task.weights + m * model.p, model.weights);
        foldStack(model, task.partTriangles + first * task.triangleSize(), count * model.p);
        pinDependentColumns(model);
        backSubstitute(model);

        const Moments* const sums = task.partMoments + first;
        addPrecision(team.sum(count, [&](std::size_t k) { return sums[k].precision; }), outcome);
        if (!outcome.isOfMajority) {
            const Sums<2> spread = team.sum(count, [&](std::size_t k) { return sums[k].spread; });
            outcome.scale = nextScale(model, spread, outcome.scale);
        }
        outcome.converged = hasSettled(model, outcome.reach, 0.02) && step + 1 >= fewestSteps;
        storeFit(model, task, m, outcome);
    }
};

struct MarkPart {
    template <class Team>
    ROBUST_GD_INLINE void operator()(Team& team, double* memory, const Task& task,
                                     std::size_t k) const {
        const std::size_t m = task.parts[k].model;
        if (task.outcomes[m].status == Status::Ok) {
            const Regression<Team> part = loadPart(team, memory, task, k);
            part.copyTriangle(task.triangles + m * task.triangleSize(), part.triangle);
            markOutliers(part, task.outcomes[m]);
        }
    }
};

} // namespace RobustGD::detail
