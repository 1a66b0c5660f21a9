// The rungs of the SVD. No size is 0. They throw ConvergenceError, and report what is not finite as
// those of the QR do.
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
    bool isTriangular = false; ///< A is the R of a QR, so it needs no other.

    /// Matrix i of the batch, and those after it.
    GPULAB_HOST_DEVICE SvdJob at(std::size_t i, std::size_t count = 1) const {
        return {a + i * shape.rows * shape.columns,
                u + i * shape.rows * k,
                s + i * k,
                vt + i * k * shape.columns,
                {shape.rows, shape.columns, count},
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

/// These three run on either processor. The first takes a batch of matrices that are not square,
/// and the others one matrix.
template <class T>
void qrFirstSvd(const SvdJob<T>& job);
template <class T>
void gramFirstSvd(const SvdJob<T>& job);
template <class T>
void randomisedSvd(const SvdJob<T>& job, const Truncation& truncation);

/// Jacobi's method. Even a nearly singular matrix needs under half of these sweeps.
inline constexpr unsigned mostJacobiSweeps = 100;
inline ConvergenceError notConvergedIn(unsigned sweeps) {
    return ConvergenceError{"Jacobi's method did not converge in " + std::to_string(sweeps) +
                            " sweep(s)"};
}

/// For sizes up to mostThreadSide.
template <class T>
void threadSvd(const SvdJob<T>& job, unsigned mostSweeps);

/// For matrices whose smaller size is up to this. Unless they are wide, it keeps within
/// `scratchRoom` values.
inline constexpr std::size_t mostJacobiSide = 512;
template <class T>
void jacobiSvd(const SvdJob<T>& job, unsigned mostSweeps, std::size_t scratchRoom = SIZE_MAX);

/// The library's pick. Up to this size it is a solver that calls on no other.
inline constexpr std::size_t mostSolvedDirectly = 64;
template <class T>
void bestSvd(const SvdJob<T>& job);

} // namespace TensorKernels::detail
