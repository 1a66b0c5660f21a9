// The SVD of a batch by Jacobi's method, for matrices that are no wider than tall:
//
//   1. A = Q R. R has the same V, and its rows are nearer to orthogonal, which saves sweeps.
//   2. Rotations make R's rows orthogonal (jacobi.cu). Then they are the rows of S Vt.
//   3. Those rows, from the longest down and divided by their lengths, are Vt. If one is too short
//      to have a direction, a QR completes the basis.
//   4. A V = U S is another QR, whose R is diagonal to rounding.
//
// Keeping the product of the rotations would double the work of step 2, which is most of the time.
#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

#include "core/products.h"
#include "svd/jacobi_plan.h"
#include "svd/layouts.h"

namespace TensorKernels::detail {
namespace {

constexpr unsigned stepThreads = 128;
constexpr unsigned rowLanes = 8;

template <class T>
__device__ T sumOverRowLanes(T value) {
#pragma unroll
    for (unsigned distance = 1; distance < rowLanes; distance *= 2) {
        value += __shfl_xor_sync(allLanes, value, distance);
    }
    return value;
}

// A few lanes take a row, and find its place by counting the longer ones.
template <class T>
__global__ void orderUnitRows(RowsJob<T> job, T* __restrict__ ordered) {
    const auto n = static_cast<unsigned>(job.n);
    const bool exists = globalThread() / rowLanes < job.count * n;
    const std::size_t row = exists ? globalThread() / rowLanes : 0;
    const std::size_t first = row / n * n;
    const T* const __restrict__ from = job.rows + row * n;
    const T own = job.squares[row];
    unsigned place = 0;
    T square = 0;
#pragma unroll 4
    for (unsigned i = threadIdx.x % rowLanes; i < n; i += rowLanes) {
        const T other = job.squares[first + i];
        place += other > own || (other == own && first + i < row) ? 1 : 0;
        square += from[i] * from[i];
    }
    T* const to = ordered + (first + sumOverRowLanes(place)) * n;
    square = sumOverRowLanes(square);
    const T factor = square > 0 ? 1 / sqrt(square) : 0;
#pragma unroll 4
    for (unsigned i = threadIdx.x % rowLanes; exists && i < n; i += rowLanes) {
        to[i] = from[i] * factor;
    }
}

// Rounding can put nearly equal values in the wrong order, so each is the least so far: a scan, by
// a warp for each matrix.
template <class T>
__global__ void takeDiagonals(const T* r, std::size_t n, std::size_t count, T* values) {
    const std::size_t matrix = globalThread() / warpLanes;
    T least = matrix < count ? r[matrix * n * n] : 0;
    for (std::size_t first = 0; matrix < count && first < n; first += warpLanes) {
        const std::size_t i = first + laneIndex();
        least = i < n ? fmin(least, r[(matrix * n + i) * n + i]) : least;
        for (unsigned distance = 1; distance < warpLanes; distance *= 2) {
            least = fmin(least, __shfl_up_sync(allLanes, least, distance));
        }
        if (i < n) {
            values[matrix * n + i] = least;
        }
        least = fromLastLane(least);
    }
}

template <class T>
RowsJob<T> rowsOf(const SvdJob<T>& job) {
    return {job.vt, job.s, job.k, job.shape.count, job.place.stream};
}

// Steps 3 and 4.
template <class T>
void findVectors(const SvdJob<T>& job, bool isSingular) {
    const auto [rows, n, count] = job.shape;
    const MatrixShape square{n, n, count};
    const Place place = job.place;
    const DeviceScratch<T> small(count * n * n, place.stream);
    const DeviceScratch<T> image(count * rows * n, place.stream);

    orderUnitRows<<<blocksFor(count * n * rowLanes, stepThreads), stepThreads, 0, place.stream>>>(
        rowsOf(job), small.data());
    GpuLab::checkLaunch("orderUnitRows");
    if (isSingular) {
        transposeEach(small.data(), square, image.data(), place);
        bestQr<T>({image.data(), small.data(), job.vt, square, 0, place, job.u});
        transposeEach(small.data(), square, job.vt, place);
    } else {
        scaleValues<T>(small.data(), count * n * n, job.vt, 1, place);
    }

    multiplyEach<T>({packed(job.a, rows, n),
                     packed(job.vt, n, n),
                     packed(image.data(), rows, n),
                     {rows, n, n, false, true},
                     count},
                    place);
    bestQr<T>({image.data(), job.u, small.data(), job.shape, 0, place});
    takeDiagonals<<<blocksFor(count * warpLanes, stepThreads), stepThreads, 0, place.stream>>>(
        small.data(), n, count, job.s);
    GpuLab::checkLaunch("takeDiagonals");
}

} // namespace

template <class T>
void jacobiSvd(const SvdJob<T>& whole, unsigned mostSweeps, std::size_t scratchRoom) {
    solveAsTall(whole, [&](const SvdJob<T>& job) {
        const auto [rows, n, count] = job.shape;
        const std::size_t ofQr = qrScratchEach<T>(job.shape);
        if (!job.isTriangular) {
            inParts(QrJob<T>{job.a, job.u, job.vt, job.shape, 0, job.place, nullptr, false}, ofQr,
                    scratchRoom, bestQr<T>);
        }
        const bool isSingular = orthogonaliseRows(job.isTriangular ? job.a : job.vt, rowsOf(job),
                                                  planJacobi({n, count, sizeof(T)}), mostSweeps);
        inParts(job, (rows + n) * n + ofQr, scratchRoom,
                [&](const SvdJob<T>& part) { findVectors(part, isSingular); });
    });
}

template void jacobiSvd(const SvdJob<float>&, unsigned, std::size_t);
template void jacobiSvd(const SvdJob<double>&, unsigned, std::size_t);

} // namespace TensorKernels::detail
