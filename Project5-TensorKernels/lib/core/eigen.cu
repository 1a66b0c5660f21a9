#include "core/eigen.h"
#include "core/passes.h"
#include "core/vendor.cuh"

namespace TensorKernels::detail {

template <class T>
bool eigenvectorsOnGpu(T* matrix, std::size_t size, T* values, GpuLab::Stream stream) {
    const auto call = [&, n = static_cast<int>(size)](auto function, auto... rest) {
        checkVendor(function(solverHandle(stream), CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER,
                             n, matrix, n, values, rest...),
                    "syevd");
    };
    jitterOnGpu(matrix, size * size, stream);
    int words = 0;
    call(forType<T>(cusolverDnSsyevd_bufferSize, cusolverDnDsyevd_bufferSize), &words);
    const DeviceScratch<T> work(words, stream);
    const DeviceScratch<int> info(1, stream);
    call(forType<T>(cusolverDnSsyevd, cusolverDnDsyevd), work.data(), words, info.data());
    return GpuLab::toHost(info.span(), stream).front() == 0;
}

template bool eigenvectorsOnGpu(float*, std::size_t, float*, GpuLab::Stream);
template bool eigenvectorsOnGpu(double*, std::size_t, double*, GpuLab::Stream);

} // namespace TensorKernels::detail
