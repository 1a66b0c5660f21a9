// The textbook's sweep. For each mode the tensor is unfolded, and multiplied by the Khatri-Rao
// product of all the other factors. The first and the last mode need no copy to unfold.
#include <cblas.h>

#include "core/openblas.h"
#include "cp/rungs.h"
#include "matmul/rungs.h"

namespace TensorKernels::detail {
namespace {

// The rest of a sweep runs on our threads, which would slow OpenBLAS's. So they share out this long
// sum too.
template <class T>
void multiplyInParts(const MatmulJob<T>& job) {
    const ProductShape shape = job.shape;
    const std::size_t size = shape.m * shape.n;
    const Chunks parts{shape.k, std::max(shape.k / 64 + 1, 16 * shape.n)};
    std::vector<T> sums(parts.count() * size);
    forEachBlasTask(parts.count(), [&](std::size_t part) {
        const std::size_t first = parts.begin(part);
        const auto n = static_cast<int>(shape.n);
        forType<T>(cblas_sgemm, cblas_dgemm)(
            CblasRowMajor, shape.transposeA ? CblasTrans : CblasNoTrans, CblasNoTrans,
            static_cast<int>(shape.m), n, static_cast<int>(parts.end(part) - first), 1,
            job.a + first * (shape.transposeA ? shape.m : 1), static_cast<int>(job.pitchOfA()),
            job.b + first * shape.n, n, 0, &sums[part * size], n);
    });
    std::fill_n(job.c, size, T{0});
    for (std::size_t part = 0; part < parts.count(); ++part) {
        std::transform(job.c, job.c + size, &sums[part * size], job.c, std::plus{});
    }
}

} // namespace

template <class T>
void Sweeper<T>::sweepByKhatriRao() {
    const Shape& shape = factors_.shape();
    const std::size_t rank = factors_.rank();
    const Place place = factors_.place();
    for (std::size_t turn = 0; turn < shape.size(); ++turn) {
        const std::size_t mode = (firstModeOf(shape) + turn) % shape.size();
        const ModeView view = viewAlong(shape, mode);
        const KhatriRao<T> others = factors_.productOf([=](std::size_t m) { return m != mode; });
        const T* const product = rowsOf(others, 0, others.rows, product_, place);
        const bool isByColumns = view.before == 1;
        const MatmulJob<T> job{
            isByColumns ? x_ : fibresAsRows<T>({x_, view, 0, others.rows}, large_, place),
            product,
            parts_.get(view.size * rank),
            {view.size, rank, others.rows, !isByColumns},
            place};
        place.onGpu ? bestMatmul(job) : multiplyInParts(job);
        factors_.update(mode, {job.c, view.size * rank});
    }
}

template void Sweeper<float>::sweepByKhatriRao();
template void Sweeper<double>::sweepByKhatriRao();

} // namespace TensorKernels::detail
