// One model in the hands of its team: the samples, the weights so far, and room to work in.
#pragma once

#include <cstring>

#include "solve/task.h"

namespace RobustGD::detail {

inline constexpr unsigned maxFinalists = 10;

/// The team's working memory, which on the GPU is shared memory.
struct Workspace {
    double* weights;
    double* saved;
    double* move;
    double* triangle;  ///< The R of a QR factorisation, row by row, with Q^T r as its last column.
    double* tile;      ///< Some rows on their way into it, column by column.
    double* finalists; ///< Each is a loss and its weights.
    double* drawn;     ///< The samples of a random start.

    /// A tile's sums cost a team much the same for many rows as for few. It takes 28 KB at most.
    GPULAB_HOST_DEVICE static constexpr unsigned tileRows(unsigned weightCount) {
        return weightCount < 7 ? 512 : weightCount < 14 ? 256 : weightCount < 28 ? 128 : 32;
    }

    static constexpr std::size_t size(unsigned weightCount) {
        return 4 * weightCount +
               (weightCount + tileRows(weightCount) + maxFinalists) * (weightCount + 1);
    }

    ROBUST_GD_INLINE Workspace(double* memory, unsigned p)
        : weights(memory), saved(weights + p), move(saved + p), triangle(move + p),
          tile(triangle + p * (p + 1)), finalists(tile + tileRows(p) * (p + 1)),
          drawn(finalists + maxFinalists * (p + 1)) {}
};

template <class Team>
struct Regression : Workspace {
    Team& team;
    const unsigned p; ///< The weights.
    /// The samples in play. As they are shuffled, a smaller count is a random subsample.
    std::size_t n;
    const double* y;
    const double* roots;
    std::uint8_t* flags;
    float* robustness;
    const std::size_t stride;
    const bool isPolynomial;
    /// Weight j belongs to term firstTerm + j. Term 0 is the constant, and term t is predictor t or
    /// power t.
    const unsigned firstTerm;
    const double* const resolutions; ///< Of y and each predictor.

    ROBUST_GD_INLINE Regression(Team& members, double* memory, const Task& task, std::size_t m)
        : Workspace(memory, task.weightCount), team(members), p(task.weightCount),
          n(task.offsets[m + 1] - task.offsets[m]), y(task.columns + task.offsets[m]),
          roots(task.roots != nullptr ? task.roots + task.offsets[m] : nullptr),
          flags(task.flags + task.offsets[m]), robustness(task.robustness + task.offsets[m]),
          stride(task.sampleCount), isPolynomial(task.isPolynomial),
          firstTerm(task.hasConstant ? 0 : 1), resolutions(task.resolutions + m * columnCount()) {}

    /// y and the predictors.
    ROBUST_GD_INLINE unsigned columnCount() const { return isPolynomial ? 2 : firstTerm + p; }

    /// The same model on up to partSamples samples, from `first`.
    ROBUST_GD_INLINE Regression partFrom(std::size_t first) const {
        Regression part = *this;
        part.n = n - first < partSamples ? n - first : partSamples;
        part.y += first;
        part.roots = roots != nullptr ? roots + first : nullptr;
        part.flags += first;
        part.robustness += first;
        return part;
    }

    /// The same model on at most `size` samples, or 10 for each weight.
    ROBUST_GD_INLINE Regression subsample(std::size_t size) const {
        Regression part = *this;
        const std::size_t most = size > 10 * p ? size : 10 * p;
        part.n = n < most ? n : most;
        return part;
    }

    ROBUST_GD_INLINE double rootAt(std::size_t i) const { return roots != nullptr ? roots[i] : 1; }

    ROBUST_GD_INLINE double target(std::size_t i) const { return rootAt(i) * y[i]; }

    /// Calls use(j, what weight j multiplies in sample i).
    template <class Use>
    ROBUST_GD_INLINE void forInputs(std::size_t i, Use use) const {
        const double root = rootAt(i);
        if (firstTerm == 0) {
            use(0U, root);
        }
        double input = root;
        for (unsigned term = 1; term < firstTerm + p; ++term) {
            input = isPolynomial ? input * y[stride + i] : root * y[term * stride + i];
            use(term - firstTerm, input);
        }
    }

    /// From the curve with these weights.
    ROBUST_GD_INLINE double residual(std::size_t i, const double* curve) const {
        double left = target(i);
        forInputs(i, [&](unsigned j, double input) { left -= curve[j] * input; });
        return left;
    }

    ROBUST_GD_INLINE double residual(std::size_t i) const { return residual(i, weights); }

    ROBUST_GD_INLINE bool has(std::size_t i, Flag flag) const { return (flags[i] & flag) != 0; }

    /// Returns 1 if that changed the flag, for a sum.
    ROBUST_GD_INLINE double set(std::size_t i, Flag flag, bool value) const {
        const bool changes = has(i, flag) != value;
        flags[i] ^= changes ? flag : 0;
        return changes ? 1 : 0;
    }

    template <class Rule>
    ROBUST_GD_INLINE void mark(Flag flag, Rule rule) const {
        team.forEach(n, [&](std::size_t i) { set(i, flag, rule(i)); });
    }

    ROBUST_GD_INLINE double count(Flag flag) const {
        return team.sum(n, [&](std::size_t i) { return has(i, flag) ? 1.0 : 0.0; });
    }

    ROBUST_GD_INLINE void copy(const double* from, double* to) const {
        team.forEach(p, [&](std::size_t j) { to[j] = from[j]; });
    }

    ROBUST_GD_INLINE void copyTriangle(const double* from, double* to) const {
        team.forEach(p * (p + 1), [&](std::size_t k) { to[k] = from[k]; });
    }

    /// The fewest samples that outweigh any others, even with a curve through p - 1 of them.
    ROBUST_GD_INLINE std::size_t majority() const { return (n + p + 1) / 2; }

    /// The samples left after trimming a share epsilon.
    ROBUST_GD_INLINE std::size_t keepCount(double epsilon) const {
        const std::size_t count = keepCountOf(epsilon, n);
        return count > majority() ? count : majority();
    }

    /// Orders the samples by the size of the residual, to 21 bits, and then by position. A NaN
    /// comes last.
    ROBUST_GD_INLINE std::uint64_t rankKey(std::size_t i) const {
        const double value = residual(i);
        std::uint64_t bits = 0;
        memcpy(&bits, &value, sizeof(bits));
        return (bits << 1 & 0xFFFFFFFF00000000) | i;
    }

    /// The rankKey of the k-th smallest residual, from 1.
    ROBUST_GD_SOLVER std::uint64_t selectKey(std::size_t k) const {
        return team.select(n, k, [&](std::size_t i) { return rankKey(i); });
    }

    ROBUST_GD_INLINE double sizeOfResidual(std::size_t k) const {
        return fabs(residual(selectKey(k) & 0xFFFFFFFF));
    }

    /// A residual this small may be nothing but the rounding of the user's numbers.
    ROBUST_GD_INLINE double roundingAt(std::size_t i) const {
        const double root = rootAt(i);
        double size = root * resolutions[0];
        double last = root;
        forInputs(i, [&](unsigned j, double input) {
            const unsigned term = firstTerm + j;
            const double ofInput = term == 0      ? 0
                                   : isPolynomial ? term * fabs(last) * resolutions[1]
                                                  : root * resolutions[term];
            size += fabs(weights[j]) * (ofInput + fifteenDigits * (fabs(input) + root));
            last = input;
        });
        return size;
    }

    /// How far sample i is from the medians, in the units of its furthest predictor.
    ROBUST_GD_INLINE double remoteness(std::size_t i) const {
        double most = 0;
        for (unsigned j = 1; j < columnCount(); ++j) {
            most = fmax(most, fabs(y[j * stride + i]));
        }
        return most;
    }
};

} // namespace RobustGD::detail
