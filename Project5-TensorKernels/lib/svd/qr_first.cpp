// For a tall matrix, A = Q R, and then only the small square R = W S Vt needs an SVD: U is Q W. The
// long side is left to our tall QR and one matrix product.
#include "matmul/rungs.h"
#include "svd/layouts.h"

namespace TensorKernels::detail {

template <class T>
void qrFirstSvd(const SvdJob<T>& whole) {
    solveAsTall(whole, [](const SvdJob<T>& job) {
        const std::size_t k = job.k;
        Workspace<T> q(job.shape.rows * k, job.place);
        Workspace<T> r(k * k, job.place);
        Workspace<T> w(k * k, job.place);
        bestQr<T>({job.a, q.data(), r.data(), job.shape, job.exponent, job.place});
        const int exponent = finiteExponent(r.data(), k * k, job.place);
        bestSvd<T>({r.data(), w.data(), job.s, job.vt, {k, k}, exponent, job.place});
        bestMatmul<T>({q.data(), w.data(), job.u, {job.shape.rows, k, k}, job.place});
    });
}

template void qrFirstSvd(const SvdJob<float>&);
template void qrFirstSvd(const SvdJob<double>&);

} // namespace TensorKernels::detail
