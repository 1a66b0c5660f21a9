// The search for the least of a loss that has many local minima, as fast LTS and fast S do it: many
// curves through p random samples, a few steps downhill from each, and the best few carried to the
// end.
#pragma once

#include <gpulab/philox.h>

#include "solve/least_squares.h"

namespace RobustGD::detail {

/// The curve through p different samples. Returns whether they determine it.
template <class Team>
ROBUST_GD_INLINE bool startAtRandom(const Regression<Team>& model, std::uint64_t seed,
                                    unsigned start) {
    // Floyd's sampling: a repeat gives way to the last sample in range, which cannot be one.
    model.team.once([&] {
        for (unsigned j = 0; j < model.p; ++j) {
            const std::uint64_t range = model.n - model.p + j + 1;
            const std::uint64_t draw = GpuLab::philox(seed, 1 + start, j).word[0] * range >> 32;
            bool isRepeat = false;
            for (unsigned k = 0; k < j; ++k) {
                isRepeat = isRepeat || model.drawn[k] == static_cast<double>(draw);
            }
            model.drawn[j] = static_cast<double>(isRepeat ? range - 1 : draw);
            model.weights[j] = 0;
        }
    });
    return leastSquares(model, {Rows::Drawn}) == model.p;
}

/// A step of Gaussian elimination, for one member of the team. Row j of the triangle is 0, or
/// begins at column j. Sample i fills an empty row, unless it is a combination of the others.
/// Returns whether it did.
template <class Team>
ROBUST_GD_INLINE bool raisesRank(const Regression<Team>& model, std::size_t i) {
    double* const left = model.move;
    double largest = 0;
    model.forInputs(i, [&](unsigned j, double input) {
        left[j] = input;
        largest = fmax(largest, fabs(input));
    });
    for (unsigned j = 0; j < model.p; ++j) {
        double* const row = model.triangle + j * (model.p + 1);
        if (!(fabs(left[j]) > rankTolerance * largest)) {
            continue;
        }
        if (row[j] == 0) {
            memcpy(row + j, left + j, (model.p - j) * sizeof(double));
            return true;
        }
        const double factor = left[j] / row[j];
        for (unsigned k = j + 1; k < model.p; ++k) {
            left[k] -= factor * row[k];
        }
    }
    return false;
}

/// Nonsingular subsampling (Koller 2012). With categories, p random samples nearly always miss a
/// level. So this draws again for each sample that adds nothing to those before it.
template <class Team>
ROBUST_GD_SOLVER void startAtIndependent(const Regression<Team>& model, std::uint64_t seed,
                                         unsigned start) {
    model.team.forEach(model.p * (model.p + 1), [&](std::size_t k) { model.triangle[k] = 0; });
    model.team.once([&] {
        // A level may be missing altogether, so the draws have an end.
        unsigned rank = 0;
        for (std::size_t k = 0; k < 2 * model.n && rank < model.p; ++k) {
            const std::uint64_t random = GpuLab::philox(seed, 1 + start, k).word[1];
            const std::size_t draw = random * model.n >> 32;
            model.drawn[rank] = static_cast<double>(draw);
            rank += raisesRank(model, draw) ? 1 : 0;
        }
    });
    leastSquares(model, {Rows::Drawn});
}

/// Roughly the least absolute residuals. That loss has one minimum and every sample has a say in
/// it, so it misses no category, where few random starts would draw a sample of each.
template <class Team>
ROBUST_GD_SOLVER void startAtMedian(const Regression<Team>& model) {
    model.team.forEach(model.p, [&](std::size_t j) { model.weights[j] = 0; });
    double scale = 1;
    for (unsigned step = 0; step < 20; ++step) {
        leastSquares(model, {Rows::Median, Inlier, scale});
        scale = fmax(model.sizeOfResidual(model.majority()) / 4, fifteenDigits);
    }
}

/// The present weights take the place of the worst finalist, if they are better and not there yet.
template <class Team>
ROBUST_GD_INLINE void offerFinalist(const Regression<Team>& model, unsigned finalists,
                                    double loss) {
    model.team.once([&] {
        double* worst = model.finalists;
        for (unsigned k = 0; k < finalists; ++k) {
            double* const finalist = model.finalists + k * (model.p + 1);
            if (fabs(finalist[0] - loss) <= 1e-9 * loss) {
                return;
            }
            worst = finalist[0] > worst[0] ? finalist : worst;
        }
        if (loss < worst[0]) {
            worst[0] = loss;
            memcpy(worst + 1, model.weights, model.p * sizeof(double));
        }
    });
}

struct Search {
    unsigned starts;
    std::size_t subsample; ///< The starts see only this many samples, or 10 for each weight.
    unsigned finalists;    ///< Up to maxFinalists.
    unsigned finalSteps;
    unsigned firstSteps = 2;      ///< From each start.
    const double* hint = nullptr; ///< Weights to start from, in place of the first random start.
    bool redrawsSingular = false; ///< Whether a singular start gives way to startAtIndependent().
};

/// Leaves the best weights that it finds, or zeros. improve(model, steps) takes up to that many
/// steps from the model's weights, and returns their loss.
template <class Team, class Improve>
ROBUST_GD_INLINE void searchStarts(const Regression<Team>& whole, std::uint64_t seed,
                                   const Search& search, Improve improve) {
    const unsigned width = whole.p + 1;
    whole.team.forEach(search.finalists * width,
                       [&](std::size_t i) { whole.finalists[i] = i % width == 0 ? infinity : 0; });
    const Regression<Team> few = whole.subsample(search.subsample);
    for (unsigned start = 0; start < search.starts; ++start) {
        if (start == 0) {
            startAtMedian(few);
        } else if (start == 1) {
            // With many predictors, few random starts are free of wrong samples.
            leastSquares(few, {Rows::Central});
        } else if (start == 2 && search.hint != nullptr) {
            few.copy(search.hint, few.weights);
        } else if (!startAtRandom(few, seed, start) && search.redrawsSingular) {
            startAtIndependent(few, seed, start);
        }
        offerFinalist(few, search.finalists, improve(few, search.firstSteps));
    }

    const Regression<Team> many = whole.subsample(16 * search.subsample);
    const double* best = whole.finalists + 1;
    double leastLoss = infinity;
    for (unsigned k = 0; k < search.finalists; ++k) {
        double* const finalist = whole.finalists + k * width + 1;
        if (finalist[-1] < infinity) {
            whole.copy(finalist, whole.weights);
            const double loss = improve(many, search.finalSteps);
            whole.copy(whole.weights, finalist);
            best = loss < leastLoss ? finalist : best;
            leastLoss = loss < leastLoss ? loss : leastLoss;
        }
    }
    whole.copy(best, whole.weights);
}

} // namespace RobustGD::detail
