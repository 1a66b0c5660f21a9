// OpenBLAS packs blocks of A and B to fit each level of the cache, multiplies them with the CPU's
// widest vectors, and uses every core.
#include <cblas.h>

#include "matmul/rungs.h"

namespace TensorKernels::detail {

template <class T>
void openBlasMatmul(const MatmulJob<T>& job) {
    const ProductShape& shape = job.shape;
    const auto n = static_cast<int>(shape.n);
    forType<T>(cblas_sgemm, cblas_dgemm)(
        CblasRowMajor, shape.transposeA ? CblasTrans : CblasNoTrans,
        shape.transposeB ? CblasTrans : CblasNoTrans, static_cast<int>(shape.m), n,
        static_cast<int>(shape.k), 1, job.a, static_cast<int>(job.pitchOfA()), job.b,
        static_cast<int>(job.pitchOfB()), 0, job.c, n);
}

template void openBlasMatmul(const MatmulJob<float>&);
template void openBlasMatmul(const MatmulJob<double>&);

} // namespace TensorKernels::detail
