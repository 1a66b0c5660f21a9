#include "core/eigen.h"
#include "core/passes.h"
#include "core/vendor.cuh"

namespace TensorKernels::detail {

template <class T>
bool eigenvectorsOnGpu(T* matrix, std::size_t size, T* values, GpuLab::Stream stream) {
    const auto call = [&, n = static_cast<int>(size)](auto function, auto... rest) {
        return function(solverHandle(stream), CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, n,
                        matrix, n, values, rest...);
    };
    int words = 0;
    const cusolverStatus_t status =
        call(forType<T>(cusolverDnSsyevd_bufferSize, cusolverDnDsyevd_bufferSize), &words);
    if (status == CUSOLVER_STATUS_INVALID_VALUE || words < 0) { // The matrix is too large for it.
        return false;
    }
    checkVendor(status, "syevd");
    const DeviceScratch<T> work(words, stream);
    const DeviceScratch<int> info(1, stream);
    jitterOnGpu(matrix, size * size, stream);
    checkVendor(
        call(forType<T>(cusolverDnSsyevd, cusolverDnDsyevd), work.data(), words, info.data()),
        "syevd");
    return GpuLab::toHost(info.span(), stream).front() == 0;
}

template bool eigenvectorsOnGpu(float*, std::size_t, float*, GpuLab::Stream);
template bool eigenvectorsOnGpu(double*, std::size_t, double*, GpuLab::Stream);

} // namespace TensorKernels::detail
