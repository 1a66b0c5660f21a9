// The definition, on one core. The innermost loop runs along a row of C, so that memory is read in
// order, but all of B is still read once for each row of A.
#include "matmul/rungs.h"

namespace TensorKernels::detail {

template <class T>
void loopsMatmul(const MatmulJob<T>& job) {
    const ProductShape shape = job.shape;
    for (std::size_t i = 0; i < shape.m; ++i) {
        T* const row = job.c + i * shape.n;
        std::fill_n(row, shape.n, T{0});
        for (std::size_t p = 0; p < shape.k; ++p) {
            const T factor = job.left(i, p);
            for (std::size_t j = 0; j < shape.n; ++j) {
                row[j] += factor * job.right(p, j);
            }
        }
    }
}

template void loopsMatmul(const MatmulJob<float>&);
template void loopsMatmul(const MatmulJob<double>&);

} // namespace TensorKernels::detail
