#include "core/eigen.h"

#include "core/lapack.h"

namespace TensorKernels::detail {

template <class T>
bool eigenvectorsOnCpu(T* matrix, std::size_t size, T* values) {
    const auto n = static_cast<int>(size);
    std::vector<int> integers(5 * size + 3);
    return runLapack<T>("syevd", [&](T* work, int words) {
               return forType<T>(LAPACKE_ssyevd_work, LAPACKE_dsyevd_work)(
                   LAPACK_COL_MAJOR, 'V', 'L', n, matrix, n, values, work, words, integers.data(),
                   5 * n + 3);
           }) == 0;
}

template bool eigenvectorsOnCpu(float*, std::size_t, float*);
template bool eigenvectorsOnCpu(double*, std::size_t, double*);

} // namespace TensorKernels::detail
