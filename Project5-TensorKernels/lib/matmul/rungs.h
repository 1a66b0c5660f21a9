// The rungs of the matrix product. No size is 0, and each is below 2^31.
#pragma once

#include <gpulab/detail/host_device.h>
#include <tensor_kernels/matmul.h>

#include "core/place.h"

namespace TensorKernels::detail {

template <class T>
struct MatmulJob {
    const T* a = nullptr;
    const T* b = nullptr;
    T* c = nullptr;
    ProductShape shape{};
    Place place{};

    /// The lengths of the rows as they are stored.
    GPULAB_HOST_DEVICE std::size_t pitchOfA() const { return shape.transposeA ? shape.m : shape.k; }
    GPULAB_HOST_DEVICE std::size_t pitchOfB() const { return shape.transposeB ? shape.k : shape.n; }

    /// The entries of the m x k and the k x n matrix that are multiplied.
    GPULAB_HOST_DEVICE T left(std::size_t i, std::size_t p) const {
        return shape.transposeA ? a[p * shape.m + i] : a[i * shape.k + p];
    }
    GPULAB_HOST_DEVICE T right(std::size_t p, std::size_t j) const {
        return shape.transposeB ? b[j * shape.k + p] : b[p * shape.n + j];
    }
};

template <class T>
void loopsMatmul(const MatmulJob<T>& job);
template <class T>
void openBlasMatmul(const MatmulJob<T>& job);
template <class T>
void naiveMatmul(const MatmulJob<T>& job);
template <class T>
void sharedTilesMatmul(const MatmulJob<T>& job);
template <class T>
void registerTilesMatmul(const MatmulJob<T>& job);
void tensorCoresMatmul(const MatmulJob<double>& job);
template <class T>
void cublasMatmul(const MatmulJob<T>& job);
/// Rounds the inputs to 11 bits, on a GPU that has such tensor cores. The library never picks it.
void cublasTf32Matmul(const MatmulJob<float>& job);

/// The library's pick.
template <class T>
void bestMatmul(const MatmulJob<T>& job) {
    if (job.place.onGpu) {
        GPULAB_ON_GPU(cublasMatmul(job));
    } else {
        openBlasMatmul(job);
    }
}

} // namespace TensorKernels::detail
