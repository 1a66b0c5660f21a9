// The small step of a Cholesky QR pass: from the Gram matrix G = At A to R, with Rt R = G, and to
// the inverse of R.
#pragma once

#include <cmath>

#include "core/team.h"
#include "qr/rungs.h"

namespace TensorKernels::detail {

enum class PassOutcome {
    Last,  ///< The columns were nearly orthogonal, so this pass makes them so to rounding.
    More,  ///< This pass brings them nearer.
    Unsafe ///< This pass would lose accuracy.
};

/// Matrices are n x n. The arithmetic is in doubles, for floats too.
template <class T>
struct CholeskyStep {
    std::size_t n;
    double* gram;         ///< Its upper triangle. It is destroyed.
    const double* before; ///< The product of the earlier passes' factors, or null.
    double* product;      ///< That with this pass's factor.
    double* vectors;      ///< Room for 3 n values.
    T* r;                 ///< `product` again.
    T* inverse;           ///< Of this pass's factor.
};

template <class T, class Team>
class Cholesky {
public:
    /// `work` is an n x n matrix, which may be the step's `gram`.
    GPULAB_HOST_DEVICE Cholesky(const CholeskyStep<T>& step, double* work, Team team)
        : step_(step), n_(static_cast<unsigned>(step.n)), w_(work), norms_(step.vectors),
          terms_(norms_ + n_), pivots_(terms_ + n_), team_(team) {}

    /// The same in every thread.
    GPULAB_HOST_DEVICE PassOutcome run() {
        if (!normaliseColumns()) {
            return PassOutcome::Unsafe;
        }
        const bool isLast = distanceFromIdentity() <= 0.5;
        if (!isLast) {
            // More than the rounding errors in G, which could otherwise make it indefinite.
            forEachIndex([&](unsigned i) { at(i, i) += 4 * n_ * epsilonOf<T>; });
        }
        if (!eliminate() || !(errorGrowth() <= mostGrowth)) {
            return PassOutcome::Unsafe;
        }
        writeFactors();
        return isLast ? PassOutcome::Last : PassOutcome::More;
    }

private:
    static constexpr double mostGrowth = 64;

    GPULAB_HOST_DEVICE double& at(unsigned i, unsigned j) const { return w_[i * n_ + j]; }

    template <class Visit>
    GPULAB_HOST_DEVICE void forEachIndex(Visit visit) const {
        shareIndices(team_, n_, visit);
    }

    template <class Visit>
    GPULAB_HOST_DEVICE void forEachEntry(Visit visit) const {
        shareEntries(team_, n_, visit);
    }

    template <class Term>
    GPULAB_HOST_DEVICE double sumOver(Term term) const {
        forEachIndex([&](unsigned i) { terms_[i] = term(i); });
        double sum = 0;
        for (unsigned i = 0; i < n_; ++i) {
            sum += terms_[i];
        }
        Team::sync();
        return sum;
    }

    // As if each column had length 1, so that their units do not count as ill-conditioning. False
    // if a square overflowed or underflowed.
    GPULAB_HOST_DEVICE bool normaliseColumns() const {
        const double outOfRange = sumOver([&](unsigned i) {
            const double square = step_.gram[i * n_ + i];
            norms_[i] = sqrt(square);
            return square > leastSafeSquare<T> && square < 1 / leastSafeSquare<T> ? 0 : 1;
        });
        forEachEntry([&](unsigned i, unsigned j) {
            at(i, j) = j < i ? 0 : step_.gram[i * n_ + j] / (norms_[i] * norms_[j]);
        });
        return outOfRange == 0;
    }

    GPULAB_HOST_DEVICE double distanceFromIdentity() const {
        return sqrt(sumOver([&](unsigned j) {
            double squares = 0;
            for (unsigned i = 0; i < j; ++i) {
                squares += 2 * at(i, j) * at(i, j);
            }
            return squares;
        }));
    }

    // Gaussian elimination of [G | I]. G's half stays in the upper triangle and I's in the lower,
    // so row i ends as row i of R and column i of its inverse, each times the pivot's root.
    GPULAB_HOST_DEVICE bool eliminate() const {
        for (unsigned pivot = 0; pivot < n_; ++pivot) {
            const double* const source = &at(pivot, 0);
            if (!(source[pivot] > 0)) {
                return false;
            }
            const double reciprocal = 1 / source[pivot];
            for (unsigned i = pivot + 1 + team_.row; i < n_; i += Team::rows) {
                double* const row = &at(i, 0);
                const double factor = source[i] * reciprocal;
                for (unsigned j = team_.lane; j < pivot; j += Team::lanes) {
                    row[j] -= factor * source[j];
                }
                for (unsigned j = i + team_.lane; j < n_; j += Team::lanes) {
                    row[j] -= factor * source[j];
                }
                if (team_.lane == 0) {
                    row[pivot] = -factor;
                }
            }
            Team::sync();
        }
        return true;
    }

    // Column i of Q is rounded in proportion to column i of the inverse, and row i of R carries
    // that into A - Q R. This is their root mean square, which is 1 for orthogonal columns.
    GPULAB_HOST_DEVICE double errorGrowth() const {
        return sqrt(sumOver([&](unsigned i) {
            double ofInverse = 1;
            double ofR = 0;
            for (unsigned j = 0; j < n_; ++j) {
                (j < i ? ofInverse : ofR) += at(i, j) * at(i, j);
            }
            pivots_[i] = 1 / sqrt(at(i, i));
            return ofInverse * ofR / (at(i, i) * at(i, i) * n_);
        }));
    }

    GPULAB_HOST_DEVICE void writeFactors() const {
        forEachEntry([&](unsigned i, unsigned j) {
            double sum = step_.before == nullptr ? at(i, j) * norms_[j] : 0;
            for (unsigned p = i; step_.before != nullptr && p <= j; ++p) {
                sum += at(i, p) * norms_[p] * step_.before[p * n_ + j];
            }
            step_.product[i * n_ + j] = j < i ? 0 : sum * pivots_[i];
            step_.r[i * n_ + j] = static_cast<T>(step_.product[i * n_ + j]);
            step_.inverse[i * n_ + j] =
                static_cast<T>(j < i ? 0 : (i == j ? 1 : at(j, i)) * pivots_[j] / norms_[i]);
        });
    }

    CholeskyStep<T> step_;
    unsigned n_;
    double* w_;
    double* norms_;
    double* terms_;
    double* pivots_; // The reciprocals of their roots.
    Team team_;
};

} // namespace TensorKernels::detail
