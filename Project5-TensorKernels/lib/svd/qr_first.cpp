// For a tall matrix, A = Q R, and then only the small square R = W S Zt needs an SVD: U is Q W. The
// long side is left to our tall QR and one matrix product. For a wide one, Q R is At, so U is Z and
// Vt is Wt Qt.
#include "core/products.h"
#include "svd/rungs.h"

namespace TensorKernels::detail {

template <class T>
void qrFirstSvd(const SvdJob<T>& job) {
    const auto [rows, columns, count] = job.shape;
    const std::size_t length = std::max(rows, columns);
    const std::size_t k = job.k;
    const Place place = job.place;
    const MatrixShape tall{length, k, count};
    const MatrixShape square{k, k, count};
    Workspace<T> q(count * length * k, place);
    Workspace<T> r(count * k * k, place);
    Workspace<T> w(count * k * k, place);
    const Matrices<T> eachQ = packed(q.data(), length, k);
    const Matrices<T> eachW = packed(w.data(), k, k);

    if (rows >= columns) {
        bestQr<T>({job.a, q.data(), r.data(), tall, 0, place, job.u});
        bestSvd<T>({r.data(), w.data(), job.s, job.vt, square, 0, place, k, true});
        multiplyEach<T>({eachQ, eachW, packed(job.u, rows, k), {rows, k, k}, count}, place);
        return;
    }
    Workspace<T> zt(count * k * k, place);
    transposeEach(job.a, job.shape, job.vt, place);
    bestQr<T>({job.vt, q.data(), r.data(), tall, 0, place});
    bestSvd<T>({r.data(), w.data(), job.s, zt.data(), square, 0, place, k, true});
    multiplyEach<T>({eachW, eachQ, packed(job.vt, k, columns), {k, columns, k, true, true}, count},
                    place);
    transposeEach(zt.data(), square, job.u, place);
}

template void qrFirstSvd(const SvdJob<float>&);
template void qrFirstSvd(const SvdJob<double>&);

} // namespace TensorKernels::detail
