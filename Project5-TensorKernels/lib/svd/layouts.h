// Posing an SVD to a solver that wants another layout. The SVD of At is that of A with U and V
// exchanged, and a matrix stored by columns is its transpose stored by rows.
#pragma once

#include "svd/rungs.h"

namespace TensorKernels::detail {

/// What LAPACK and cuSOLVER are given: matrices stored by columns, with rows >= columns.
template <class T>
struct ColumnMajorSvd {
    int rows;
    int columns;
    T* a; ///< A scaled copy, which the solver may destroy.
    T* u;
    T* s;
    T* right; ///< V, or Vt.
};

enum class RightFactor { V, Vt };

/// For one matrix.
template <class T, class Solve>
void solveByColumns(const SvdJob<T>& job, RightFactor given, Solve solve) {
    const std::size_t rows = job.shape.rows;
    const std::size_t columns = job.shape.columns;
    const std::size_t k = job.k;
    const bool isTall = rows > columns;
    const T scale = scaleFor<T>(job.exponent);
    Workspace<T> large(rows * columns, job.place);
    Workspace<T> right(k * k, job.place);
    T* const copy = isTall ? job.u : large.data();

    copyMatrix<T>({job.a, rows, columns, copy, isTall, scale}, job.place);
    solve(ColumnMajorSvd<T>{static_cast<int>(std::max(rows, columns)), static_cast<int>(k), copy,
                            isTall ? large.data() : job.vt, job.s, right.data()});
    if (isTall) {
        copyMatrix<T>({large.data(), k, rows, job.u, true}, job.place);
    }
    copyMatrix<T>(
        {right.data(), k, k, isTall ? job.vt : job.u, isTall == (given == RightFactor::Vt)},
        job.place);
    scaleValues(job.s, k, job.s, 1 / scale, job.place);
}

/// Calls solve() on a job with rows >= columns.
template <class T, class Solve>
void solveAsTall(const SvdJob<T>& job, Solve solve) {
    const auto [rows, columns, count] = job.shape;
    if (rows >= columns) {
        solve(job);
        return;
    }
    const MatrixShape tall{columns, rows, count};
    Workspace<T> v(count * columns * rows, job.place);
    Workspace<T> ut(count * rows * rows, job.place);
    transposeEach(job.a, job.shape, job.vt, job.place);
    solve(SvdJob<T>{job.vt, v.data(), job.s, ut.data(), tall, job.exponent, job.place});
    transposeEach(v.data(), tall, job.vt, job.place);
    transposeEach(ut.data(), {rows, rows, count}, job.u, job.place);
}

} // namespace TensorKernels::detail
