// LAPACK reflects the matrix down to two diagonals, and finds their SVD by divide and conquer
// (gesdd), as NumPy does. On the rare matrix where that fails, QR iteration (gesvd) has a try.
#include "core/lapack.h"

#include "core/openblas.h"
#include "svd/layouts.h"

namespace TensorKernels::detail {
namespace {

template <class T>
void decomposeWithLapack(SvdJob<T> job) {
    job.exponent = finiteExponent(job.a, job.shape.rows * job.shape.columns, {});
    int info = 1;
    // gesdd counts its workspace in 32 bits, and does not notice when that overflows.
    if (4 * job.k * job.k + 256 * job.k < INT_MAX) {
        solveByColumns(job, RightFactor::Vt, [&](const ColumnMajorSvd<T>& x) {
            std::vector<int> integers(8 * job.k);
            info = runLapack<T>("gesdd", [&](T* work, int size) {
                return forType<T>(LAPACKE_sgesdd_work, LAPACKE_dgesdd_work)(
                    LAPACK_COL_MAJOR, 'S', x.rows, x.columns, x.a, x.rows, x.s, x.u, x.rows,
                    x.right, x.columns, work, size, integers.data());
            });
        });
    }
    if (info != 0) {
        solveByColumns(job, RightFactor::Vt, [&](const ColumnMajorSvd<T>& x) {
            info = runLapack<T>("gesvd", [&](T* work, int size) {
                return forType<T>(LAPACKE_sgesvd_work, LAPACKE_dgesvd_work)(
                    LAPACK_COL_MAJOR, 'S', 'S', x.rows, x.columns, x.a, x.rows, x.s, x.u, x.rows,
                    x.right, x.columns, work, size);
            });
        });
    }
    if (info != 0) {
        throw ConvergenceError("LAPACK's SVD did not converge");
    }
    requireNoOverflow(job.exponent, job.s, job.k, {});
}

} // namespace

template <class T>
void lapackSvd(const SvdJob<T>& job) {
    forEachBlasCall(job.shape, [&](std::size_t i) { decomposeWithLapack(job.at(i)); });
}

template void lapackSvd(const SvdJob<float>&);
template void lapackSvd(const SvdJob<double>&);

} // namespace TensorKernels::detail
