#include "qr/gram.h"

#include <cblas.h>

namespace TensorKernels::detail {

template <class T>
void addGramOnCpu(RowBlock<const T> a, std::size_t columns, double* gram) {
    const auto n = static_cast<int>(columns);
    const Chunks parts{a.rows, 2048};
    std::vector<T> part(columns * columns);
    for (std::size_t i = 0; i < parts.count(); ++i) {
        forType<T>(cblas_ssyrk, cblas_dsyrk)(CblasRowMajor, CblasUpper, CblasTrans, n,
                                             static_cast<int>(parts.end(i) - parts.begin(i)), 1,
                                             a.data + parts.begin(i) * columns, n, 0, part.data(),
                                             n);
        std::transform(part.begin(), part.end(), gram, gram, std::plus{});
    }
}

template void addGramOnCpu(RowBlock<const float>, std::size_t, double*);
template void addGramOnCpu(RowBlock<const double>, std::size_t, double*);

} // namespace TensorKernels::detail
