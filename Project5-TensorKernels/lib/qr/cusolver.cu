// LAPACK's algorithm on the GPU: geqrf finds the reflections, and orgqr multiplies them into Q. The
// columns are taken one after the other, which leaves most of the GPU idle unless the matrix is
// both large and wide. cuSOLVER has no call for a batch.
#include <optional>

#include <gpulab/detail/event.h>
#include <gpulab/detail/launch.cuh>

#include "core/vendor.cuh"
#include "qr/rungs.h"

namespace TensorKernels::detail {
namespace {

constexpr unsigned qrThreads = 256;

// A block for each row of R. It clears what lies left of the diagonal, and makes that positive.
template <class T>
__global__ void finishRows(T* r, std::size_t columns) {
    T* const row = r + blockIdx.x * columns;
    const T sign = row[blockIdx.x] < 0 ? -1 : 1;
    __syncthreads();
    for (std::size_t j = threadIdx.x; j < columns; j += qrThreads) {
        row[j] = j < blockIdx.x ? 0 : sign * row[j];
    }
}

// Brings the pivots to the host while the GPU goes on. Waiting for the stream would leave it idle.
template <class T>
class PivotWatch {
public:
    PivotWatch(const T* pivots, std::size_t count, GpuLab::Stream stream) {
        thread_local GpuLab::PinnedBuffer<T> pinned;
        if (pinned.size() < count) {
            pinned = GpuLab::PinnedBuffer<T>(count);
        }
        pivots_ = pinned.span().first(count);
        GpuLab::checkCuda(cudaMemcpyAsync(pivots_.data(), pivots, pivots_.size_bytes(),
                                          cudaMemcpyDeviceToHost, stream),
                          "cudaMemcpyAsync");
        GpuLab::checkCuda(cudaEventRecord(arrived_.get(), stream), "cudaEventRecord");
    }

    // A pivot is the length of what its reflection cleared.
    bool sawUnderflow() const {
        GpuLab::checkCuda(cudaEventSynchronize(arrived_.get()), "cudaEventSynchronize");
        return std::ranges::any_of(pivots_, [](T pivot) {
            return pivot != 0 && std::abs(pivot) < std::sqrt(leastSafeSquare<T>);
        });
    }

private:
    std::span<T> pivots_;
    Event arrived_ = makeEvent(cudaEventDisableTiming);
};

enum class Care { None, Watch, Jitter };

// False if it watched, and saw an underflow.
template <class T>
bool factorWithCusolver(const QrJob<T>& job, Care care) {
    const std::size_t rows = job.shape.rows;
    const std::size_t columns = job.shape.columns;
    const std::size_t entries = rows * columns;
    const auto m = static_cast<int>(rows);
    const auto n = static_cast<int>(columns);
    const auto k = static_cast<int>(job.k());
    const Place place = job.place;
    cusolverDnContext* const handle = solverHandle(place.stream);

    // The workspace alone is as large as the matrix. For the library, a tall one is therefore
    // factored in Q's memory, at the price of one more pass.
    const bool isInQ = care != Care::None && rows >= 16 * columns;
    const DeviceScratch<T> copy(isInQ ? 0 : entries, place.stream);
    T* factors = isInQ ? job.q : copy.data();

    int toFactor = 0;
    int toMultiply = 0;
    checkVendor(forType<T>(cusolverDnSgeqrf_bufferSize,
                           cusolverDnDgeqrf_bufferSize)(handle, m, n, factors, m, &toFactor),
                "geqrf");
    checkVendor(forType<T>(cusolverDnSorgqr_bufferSize, cusolverDnDorgqr_bufferSize)(
                    handle, m, k, k, factors, m, factors, &toMultiply),
                "orgqr");
    const int size = std::max(toFactor, toMultiply);
    const DeviceScratch<T> work(std::max(2 * job.k() + size + 1, isInQ ? entries : 0),
                                place.stream);
    T* const tau = work.data() + size;
    T* const pivots = tau + k;
    int* const info = reinterpret_cast<int*>(pivots + k); // Only a bad argument would set it.

    const T scale = scaleFor<T>(job.exponent);
    copyMatrix<T>({job.a, rows, columns, factors, true, scale}, place);
    if (care == Care::Jitter) {
        jitterOnGpu(factors, entries, place.stream);
    }
    checkVendor(forType<T>(cusolverDnSgeqrf, cusolverDnDgeqrf)(handle, m, n, factors, m, tau,
                                                               work.data(), size, info),
                "geqrf");
    std::optional<PivotWatch<T>> watch;
    if (care == Care::Watch) {
        copyMatrix<T>(
            {.from = factors, .rows = job.k(), .columns = 1, .to = pivots, .pitch = rows + 1},
            place);
        watch.emplace(pivots, job.k(), place.stream);
    }
    copyMatrix<T>({factors, columns, job.k(), job.r, true, 1 / scale, rows}, place);

    checkVendor(forType<T>(cusolverDnSorgqr, cusolverDnDorgqr)(handle, m, k, k, factors, m, tau,
                                                               work.data(), size, info),
                "orgqr");
    if (isInQ) {
        factors = work.data();
        copyDeviceBytes(job.q, factors, entries * sizeof(T), place.stream);
    }
    copyMatrix<T>({.from = factors,
                   .rows = job.k(),
                   .columns = rows,
                   .to = job.q,
                   .transposes = true,
                   .signs = job.r,
                   .signStep = columns + 1},
                  place);
    finishRows<<<k, qrThreads, 0, place.stream>>>(job.r, columns);
    GpuLab::checkLaunch("finishRows");
    return !watch || !watch->sawUnderflow();
}

} // namespace

template <class T>
void cusolverQr(const QrJob<T>& job) {
    for (std::size_t i = 0; i < job.shape.count; ++i) {
        factorWithCusolver(job.at(i), Care::None);
    }
}

template <class T>
void guardedCusolverQr(const QrJob<T>& job) {
    if (!factorWithCusolver(job, Care::Watch)) {
        factorWithCusolver(job, Care::Jitter);
    }
}

template void cusolverQr(const QrJob<float>&);
template void cusolverQr(const QrJob<double>&);
template void guardedCusolverQr(const QrJob<float>&);
template void guardedCusolverQr(const QrJob<double>&);

} // namespace TensorKernels::detail
