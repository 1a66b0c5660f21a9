// The rungs of the SVD. No size is 0, and every entry is finite. They throw ConvergenceError.
#pragma once

#include <tensor_kernels/svd.h>

#include "qr/rungs.h"

namespace TensorKernels::detail {

template <class T>
struct SvdJob {
    const T* a = nullptr;
    T* u = nullptr;
    T* s = nullptr;
    T* vt = nullptr;
    MatrixShape shape{};
    int exponent = 0; ///< About that of A's largest entry, for a solver that does not scale.
    Place place{};
    std::size_t k = std::min(shape.rows, shape.columns); ///< Less only for the randomised rung.

    /// One matrix of the batch.
    GPULAB_HOST_DEVICE SvdJob at(std::size_t i) const {
        return {a + i * shape.rows * shape.columns,
                u + i * shape.rows * k,
                s + i * k,
                vt + i * k * shape.columns,
                {shape.rows, shape.columns},
                exponent,
                place,
                k};
    }
};

template <class T>
void lapackSvd(const SvdJob<T>& job);

/// cuSOLVER's drivers. The last two can lose accuracy on a matrix that is nearly singular.
template <class T>
void gesvd(const SvdJob<T>& job);
template <class T>
void gesvdj(const SvdJob<T>& job);
template <class T>
void gesvdp(const SvdJob<T>& job);

/// The one of those on each processor that takes any matrix.
template <class T>
void vendorSvd(const SvdJob<T>& job) {
    if (job.place.onGpu) {
        GPULAB_ON_GPU(gesvd(job));
    } else {
        lapackSvd(job);
    }
}

/// These three run on either processor, and take one matrix. The first's is not square.
template <class T>
void qrFirstSvd(const SvdJob<T>& job);
template <class T>
void gramFirstSvd(const SvdJob<T>& job);
template <class T>
void randomisedSvd(const SvdJob<T>& job, const Truncation& truncation);

/// For matrices with up to mostBlockEntries. Even a nearly singular one needs under half the
/// sweeps.
inline constexpr unsigned mostJacobiSweeps = 100;
template <class T>
void jacobiSvd(const SvdJob<T>& job, unsigned mostSweeps);

/// The library's pick. Up to this size it is a solver that calls on no other.
inline constexpr std::size_t mostSolvedDirectly = 64;
template <class T>
void bestSvd(const SvdJob<T>& job);

} // namespace TensorKernels::detail
