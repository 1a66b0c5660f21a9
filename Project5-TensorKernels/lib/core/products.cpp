#include "core/products.h"

#include <cblas.h>

namespace TensorKernels::detail {

template <class T>
void multiplyEachOnCpu(const Products<T>& products) {
    const auto& [a, b, c, shape, count, alpha, beta] = products;
    for (std::size_t i = 0; i < count; ++i) {
        forType<T>(cblas_sgemm, cblas_dgemm)(
            CblasRowMajor, shape.transposeA ? CblasTrans : CblasNoTrans,
            shape.transposeB ? CblasTrans : CblasNoTrans, static_cast<int>(shape.m),
            static_cast<int>(shape.n), static_cast<int>(shape.k), alpha, a.row(i, 0),
            static_cast<int>(a.pitch), b.row(i, 0), static_cast<int>(b.pitch), beta, c.row(i, 0),
            static_cast<int>(c.pitch));
    }
}

template void multiplyEachOnCpu(const Products<float>&);
template void multiplyEachOnCpu(const Products<double>&);

} // namespace TensorKernels::detail
