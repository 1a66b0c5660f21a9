// Householder's QR. Each reflection clears one column below the diagonal, and LAPACK applies 32 of
// them at a time as matrix products. It stores by columns, so A is transposed on the way in and Q
// on the way out.
#include "core/lapack.h"

#include "core/openblas.h"
#include "qr/rungs.h"

namespace TensorKernels::detail {
namespace {

template <class T>
void factorWithLapack(const QrJob<T>& job) {
    const std::size_t rows = job.shape.rows;
    const std::size_t columns = job.shape.columns;
    const auto m = static_cast<int>(rows);
    const auto k = static_cast<int>(job.k());
    GpuLab::HostBuffer<T> buffer(rows * columns + 2 * job.k());
    T* const factors = buffer.data();
    T* const tau = factors + rows * columns;
    T* const diagonal = tau + k;

    const int exponent = finiteExponent(job.a, rows * columns, {});
    const T scale = scaleFor<T>(exponent);
    copyMatrix<T>({job.a, rows, columns, factors, true, scale}, {});
    runLapack<T>("geqrf", [&](T* work, int size) {
        return forType<T>(LAPACKE_sgeqrf_work, LAPACKE_dgeqrf_work)(
            LAPACK_COL_MAJOR, m, static_cast<int>(columns), factors, m, tau, work, size);
    });
    copyMatrix<T>({.from = factors,
                   .rows = columns,
                   .columns = job.k(),
                   .to = job.r,
                   .transposes = true,
                   .pitch = rows},
                  {});
    for (std::size_t i = 0; i < job.k(); ++i) {
        T* const row = job.r + i * columns;
        diagonal[i] = row[i];
        const T factor = (diagonal[i] < 0 ? -1 : 1) / scale;
        std::fill_n(row, i, T{0});
        std::transform(row + i, row + columns, row + i,
                       [factor](T value) { return value * factor; });
    }
    requireNoOverflow(exponent, job.r, job.k() * columns, {});
    runLapack<T>("orgqr", [&](T* work, int size) {
        return forType<T>(LAPACKE_sorgqr_work, LAPACKE_dorgqr_work)(LAPACK_COL_MAJOR, m, k, k,
                                                                    factors, m, tau, work, size);
    });
    copyMatrix<T>({.from = factors,
                   .rows = job.k(),
                   .columns = rows,
                   .to = job.q,
                   .transposes = true,
                   .signs = diagonal},
                  {});
}

} // namespace

template <class T>
void lapackQr(const QrJob<T>& job) {
    forEachBlasCall(job.shape, [&](std::size_t i) { factorWithLapack(job.at(i)); });
}

template void lapackQr(const QrJob<float>&);
template void lapackQr(const QrJob<double>&);

} // namespace TensorKernels::detail
