// The leading singular vectors alone (Halko, Martinsson and Tropp, 2011). A times a few random
// vectors lies mostly along them, and more so after each multiplication by A At. With Q an
// orthonormal basis of that sketch, the small matrix Qt A has nearly the same leading part as A.
#include "matmul/rungs.h"
#include "svd/rungs.h"

namespace TensorKernels::detail {

template <class T>
void randomisedSvd(const SvdJob<T>& job, const Truncation& truncation) {
    constexpr std::size_t spareVectors = 10;
    const std::size_t rows = job.shape.rows;
    const std::size_t columns = job.shape.columns;
    const std::size_t width = std::min({rows, columns, (job.k + spareVectors + 7) / 8 * 8});
    const Place place = job.place;
    Workspace<T> sketch(std::max(rows, columns) * width, place);
    Workspace<T> left(rows * width, place);
    Workspace<T> right(columns * width, place);
    Workspace<T> small(width * width, place);

    // Without a new basis each time, all the vectors would round to the first singular one.
    const auto basisOfProduct = [&](bool isTransposed, Workspace<T>& factor, Workspace<T>& basis) {
        const std::size_t height = isTransposed ? columns : rows;
        bestMatmul<T>({job.a,
                       factor.data(),
                       sketch.data(),
                       {height, width, isTransposed ? rows : columns, isTransposed},
                       place});
        bestQr<T>(
            {sketch.data(), basis.data(), small.data(), {height, width}, job.exponent, place});
    };
    fillRandom(right.data(), columns * width, truncation.seed, place);
    basisOfProduct(false, right, left);
    for (unsigned iteration = 0; iteration < truncation.iterations; ++iteration) {
        basisOfProduct(true, left, right);
        basisOfProduct(false, right, left);
    }

    // At Q = V S Wt, so A is nearly (Q W) S Vt.
    Workspace<T> values(width, place);
    bestMatmul<T>({job.a, left.data(), sketch.data(), {columns, width, rows, true}, place});
    const int exponent = finiteExponent(sketch.data(), columns * width, place);
    bestSvd<T>({sketch.data(),
                right.data(),
                values.data(),
                small.data(),
                {columns, width},
                exponent,
                place});
    bestMatmul<T>({left.data(), small.data(), job.u, {rows, job.k, width, false, true}, place});
    scaleValues<T>(values.data(), job.k, job.s, 1, place);
    copyMatrix<T>({.from = right.data(),
                   .rows = columns,
                   .columns = job.k,
                   .to = job.vt,
                   .transposes = true,
                   .pitch = width},
                  place);
}

template void randomisedSvd(const SvdJob<float>&, const Truncation&);
template void randomisedSvd(const SvdJob<double>&, const Truncation&);

} // namespace TensorKernels::detail
