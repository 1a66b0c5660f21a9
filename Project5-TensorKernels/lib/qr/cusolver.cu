// LAPACK's algorithm on the GPU: geqrf finds the reflections, and orgqr multiplies them into Q. The
// columns are taken one after the other, which leaves most of the GPU idle unless the matrix is
// both large and wide. cuSOLVER has no call for a batch.
#include <gpulab/detail/launch.cuh>

#include "core/vendor.cuh"
#include "qr/rungs.h"

namespace TensorKernels::detail {
namespace {

constexpr unsigned threads = 256;

// A block for each row of R. It clears what lies left of the diagonal, and makes that positive.
template <class T>
__global__ void finishRows(T* r, std::size_t columns) {
    T* const row = r + blockIdx.x * columns;
    const T sign = row[blockIdx.x] < 0 ? -1 : 1;
    __syncthreads();
    for (std::size_t j = threadIdx.x; j < columns; j += threads) {
        row[j] = j < blockIdx.x ? 0 : sign * row[j];
    }
}

// A pivot is the length of what its reflection cleared. `room` is for k values.
template <class T>
bool hasUnderflowed(const T* factors, std::size_t rows, std::size_t k, T* room, Place place) {
    copyMatrix<T>({.from = factors, .rows = k, .columns = 1, .to = room, .pitch = rows + 1}, place);
    return std::ranges::any_of(fetch(room, k, place), [](T pivot) {
        return pivot != 0 && std::abs(pivot) < std::sqrt(leastSafeSquare<T>);
    });
}

template <class T>
void factorWithCusolver(const QrJob<T>& job, bool isGuarded) {
    const std::size_t rows = job.shape.rows;
    const std::size_t columns = job.shape.columns;
    const auto m = static_cast<int>(rows);
    const auto n = static_cast<int>(columns);
    const auto k = static_cast<int>(job.k());
    const GpuLab::Stream stream = job.place.stream;
    cusolverDnContext* const handle = solverHandle(stream);
    const DeviceScratch<T> copy(rows * columns, stream);
    T* const factors = copy.data();

    int toFactor = 0;
    int toMultiply = 0;
    checkVendor(forType<T>(cusolverDnSgeqrf_bufferSize,
                           cusolverDnDgeqrf_bufferSize)(handle, m, n, factors, m, &toFactor),
                "geqrf");
    checkVendor(forType<T>(cusolverDnSorgqr_bufferSize, cusolverDnDorgqr_bufferSize)(
                    handle, m, k, k, factors, m, factors, &toMultiply),
                "orgqr");
    const int size = std::max(toFactor, toMultiply);

    // Q is written last, so until then its memory is the workspace, if it is large enough.
    const std::size_t needed = 2 * job.k() + size + 1;
    void* inQ = job.q;
    std::size_t bytesOfQ = rows * job.k() * sizeof(T);
    const bool fitsInQ = std::align(256, needed * sizeof(T), inQ, bytesOfQ) != nullptr;
    const DeviceScratch<T> apart(fitsInQ ? 0 : needed, stream);
    T* const work = fitsInQ ? static_cast<T*>(inQ) : apart.data();
    T* const tau = work + size;
    int* const info =
        reinterpret_cast<int*>(tau + 2 * job.k()); // Only a bad argument would set it.

    const T scale = scaleFor<T>(job.exponent);
    const auto findReflections = [&](bool jitters) {
        copyMatrix<T>({job.a, rows, columns, factors, true, scale}, job.place);
        if (jitters) {
            jitterOnGpu(factors, rows * columns, stream);
        }
        checkVendor(forType<T>(cusolverDnSgeqrf, cusolverDnDgeqrf)(handle, m, n, factors, m, tau,
                                                                   work, size, info),
                    "geqrf");
    };
    findReflections(false);
    if (isGuarded && hasUnderflowed(factors, rows, job.k(), tau + k, job.place)) {
        findReflections(true);
    }
    copyMatrix<T>({factors, columns, job.k(), job.r, true, 1 / scale, rows}, job.place);
    checkVendor(forType<T>(cusolverDnSorgqr, cusolverDnDorgqr)(handle, m, k, k, factors, m, tau,
                                                               work, size, info),
                "orgqr");
    copyMatrix<T>({.from = factors,
                   .rows = job.k(),
                   .columns = rows,
                   .to = job.q,
                   .transposes = true,
                   .signs = job.r,
                   .signStep = columns + 1},
                  job.place);
    finishRows<<<k, threads, 0, stream>>>(job.r, columns);
    GpuLab::checkLaunch("finishRows");
}

} // namespace

template <class T>
void cusolverQr(const QrJob<T>& job) {
    for (std::size_t i = 0; i < job.shape.count; ++i) {
        factorWithCusolver(job.at(i), false);
    }
}

template <class T>
void guardedCusolverQr(const QrJob<T>& job) {
    factorWithCusolver(job, true);
}

template void guardedCusolverQr(const QrJob<float>&);
template void guardedCusolverQr(const QrJob<double>&);
template void cusolverQr(const QrJob<float>&);
template void cusolverQr(const QrJob<double>&);

} // namespace TensorKernels::detail
