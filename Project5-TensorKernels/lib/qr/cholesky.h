// The small step of a Cholesky QR pass: from the Gram matrix G = At A to R, with Rt R = G, and to
// the inverse of R. Gaussian elimination takes [G | I] to [R | inv(R)t], if each pivot's row is
// divided by the pivot's root. Before it, each column of G is inspected, and after it each row of
// the result is judged. Those two are written once, for one CPU thread or for a warp.
#pragma once

#include <cmath>

#include "core/products.h"

namespace TensorKernels::detail {

/// The GPU eliminates this many rows in a launch.
inline constexpr std::size_t panelRows = 64;

/// What a step knows of a column of A.
template <class T>
struct ColumnFacts {
    T norm; ///< NaN if its square has overflowed or underflowed.
    T overNorm;
    T shift; ///< What is added to its diagonal entry of G.
};

/// What the steps know of a matrix.
struct MatrixFacts {
    unsigned long long growth; ///< Of this pass. An integer, so the order of its sum is no matter.
    unsigned long long isUnsafe; ///< Some pass has lost accuracy on it.
};

/// For `count` matrices of n x n.
template <class T>
struct CholeskyStep {
    std::size_t n;
    std::size_t count;
    /// G's upper triangle comes in at gram(), and inv(R)t goes out at inverse(). They overlap: the
    /// elimination fills a panel's columns of the one as it is done with those of the other.
    T* work;
    T* r;
    ColumnFacts<T>* columns;
    MatrixFacts* matrices;
    bool isFirst; ///< Of the passes.
    bool isFinal; ///< A matrix that would need another pass is unsafe.

    GPULAB_HOST_DEVICE static std::size_t pitchFor(std::size_t n) {
        return n + (n < panelRows ? n : panelRows);
    }
    GPULAB_HOST_DEVICE Matrices<T> inverse() const { return {work, pitchFor(n), n * pitchFor(n)}; }
    GPULAB_HOST_DEVICE Matrices<T> gram() const {
        return {work + pitchFor(n) - n, pitchFor(n), n * pitchFor(n)};
    }
    GPULAB_HOST_DEVICE Matrices<T> factor() const { return {r, n, n * n}; }

    /// Returns whether the matrix needs another pass, because this column is not nearly orthogonal
    /// to the others. Cosines are used, so that the columns' units do not count.
    template <class Lanes>
    GPULAB_HOST_DEVICE bool inspectColumn(std::size_t matrix, unsigned j, Lanes lanes) const {
        const auto entry = [&](unsigned row, unsigned column) {
            return gram().row(matrix, row)[column];
        };
        constexpr auto least = static_cast<T>(leastSafeSquare<T>);
        const T square = entry(j, j);
        const T norm = std::sqrt(square > least && square < 1 / least ? square : -1);
        T sum = 0;
        for (unsigned i = lanes.first; i < n; i += Lanes::count) {
            const T dot = i < j ? entry(i, j) : entry(j, i);
            sum += i == j ? 0 : std::fabs(dot) * Lanes::overRoot(entry(i, i));
        }
        const T cosines = lanes.sum(sum) / norm;
        // If no column is far, G's eigenvalues are within 1/2 of 1 (Gershgorin), and this pass is
        // the last.
        const bool isFar = cosines > T{0.5};
        // Rounding can make G indefinite, and a shift of the diagonal that outweighs the errors in
        // its row prevents that. Each entry is off by a few epsilons of itself, and the diagonal's
        // sum of positive terms by some tens. Too small a shift is safe: judgeRow finds the result.
        const T shift = (32 + 4 * cosines) * static_cast<T>(epsilonOf<T>) * square;
        if (lanes.first == 0) {
            columns[matrix * n + j] = {norm, 1 / norm, isFar ? shift : 0};
            if (j == 0) {
                matrices[matrix].growth = 0;
            }
            if (j == 0 && isFirst) {
                matrices[matrix].isUnsafe = 0;
            }
        }
        return isFar && (isFirst || matrices[matrix].isUnsafe == 0);
    }

    /// A pass may magnify rounding errors 64 times, as a root mean square over the rows. This is
    /// the sum of the squares at that limit.
    GPULAB_HOST_DEVICE unsigned long long mostGrowth() const { return 64 * 64 * n; }

    /// The square of what row i magnifies rounding errors by, which is 1 for orthogonal columns.
    /// The error in column i of Q is in proportion to the length of column i of R's inverse. To see
    /// it in A - Q R, multiply by the length of row i of R.
    template <class Lanes>
    GPULAB_HOST_DEVICE unsigned long long judgeRow(std::size_t matrix, unsigned i,
                                                   Lanes lanes) const {
        const ColumnFacts<T>* const facts = columns + matrix * n;
        T ofInverse = 0;
        T ofR = 0;
        for (unsigned j = lanes.first; j < n; j += Lanes::count) {
            const T scaledInverse = j <= i ? inverse().row(matrix, i)[j] * facts[j].norm : 0;
            const T scaledR = factor().row(matrix, i)[j] * facts[j].overNorm;
            ofInverse += scaledInverse * scaledInverse;
            ofR += scaledR * scaledR;
        }
        // The elimination has left parts of R right of the inverse's diagonal.
        for (unsigned j = i + 1 + lanes.first; j < n; j += Lanes::count) {
            inverse().row(matrix, i)[j] = 0;
        }
        const T growth = lanes.sum(ofInverse) * lanes.sum(ofR);
        const bool isSound =
            growth <= static_cast<T>(mostGrowth()) && !(isFinal && facts[i].shift > 0);
        return isSound ? static_cast<unsigned long long>(growth) : mostGrowth() + 1;
    }
};

/// These return whether a matrix that is not unsafe needs another pass. The GPU's waits only until
/// that is known, and raises the signal `unsafe` for a matrix that becomes so.
template <class T>
bool choleskyOnCpu(const CholeskyStep<T>& step);
template <class T>
bool choleskyOnGpu(const CholeskyStep<T>& step, GpuLab::Stream stream);

} // namespace TensorKernels::detail
