// For a tall matrix, A = Q R, and then only the small square R = W S Vt needs an SVD: U is Q W. The
// long side is left to our tall QR and one matrix product.
#include "core/products.h"
#include "svd/layouts.h"

namespace TensorKernels::detail {

template <class T>
void qrFirstSvd(const SvdJob<T>& whole) {
    solveAsTall(whole, [](const SvdJob<T>& job) {
        const auto [rows, k, count] = job.shape;
        const Place place = job.place;
        Workspace<T> q(count * rows * k, place);
        Workspace<T> r(count * k * k, place);
        Workspace<T> w(count * k * k, place);
        bestQr<T>({job.a, q.data(), r.data(), job.shape, 0, place, job.u});
        bestSvd<T>({r.data(), w.data(), job.s, job.vt, {k, k, count}, 0, place, k, true});
        multiplyEach<T>({packed(q.data(), rows, k),
                         packed(w.data(), k, k),
                         packed(job.u, rows, k),
                         {rows, k, k},
                         count},
                        place);
    });
}

template void qrFirstSvd(const SvdJob<float>&);
template void qrFirstSvd(const SvdJob<double>&);

} // namespace TensorKernels::detail
