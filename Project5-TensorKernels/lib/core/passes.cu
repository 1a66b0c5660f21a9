#include "core/passes.h"

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

#include "core/scaling.cuh"

namespace TensorKernels::detail {
namespace {

constexpr unsigned threads = 256;
constexpr unsigned warps = threads / warpLanes;
constexpr unsigned side = warpLanes;

unsigned blocksOver(std::size_t size) {
    return std::min(blocksFor(size, threads), 8 * GpuLab::gpuInfo().multiprocessors);
}

// A block moves a square patch. A transposed one goes through shared memory, so that a warp both
// reads and writes along a row.
template <class T>
__global__ void copyPatches(Copy<T> copy, unsigned patchesAcross) {
    __shared__ T patch[side][side + 1];
    const std::size_t top = std::size_t{blockIdx.x / patchesAcross} * side;
    const std::size_t left = std::size_t{blockIdx.x % patchesAcross} * side;
    const unsigned lane = laneIndex();
#pragma unroll
    for (unsigned step = 0; step < side; step += warps) {
        const unsigned i = step + warpIndex();
        if (top + i < copy.rows && left + lane < copy.columns) {
            patch[i][lane] = copy.row(top + i)[left + lane] * copy.factorOf(top + i);
        }
    }
    __syncthreads();
#pragma unroll
    for (unsigned step = 0; step < side; step += warps) {
        const unsigned i = step + warpIndex();
        if (copy.transposes && left + i < copy.columns && top + lane < copy.rows) {
            copy.to[(left + i) * copy.toPitch + top + lane] = patch[lane][i];
        } else if (!copy.transposes && top + i < copy.rows && left + lane < copy.columns) {
            copy.to[(top + i) * copy.toPitch + left + lane] = patch[i][lane];
        }
    }
}

constexpr unsigned valuesPerThread = 4;

template <class T>
__global__ void multiplyValues(const T* from, std::size_t size, T* to, T factor) {
    const std::size_t first = std::size_t{blockIdx.x} * valuesPerThread * threads + threadIdx.x;
    T values[valuesPerThread];
#pragma unroll
    for (unsigned i = 0; i < valuesPerThread; ++i) {
        values[i] = first + i * threads < size ? from[first + i * threads] : 0;
    }
#pragma unroll
    for (unsigned i = 0; i < valuesPerThread; ++i) {
        if (first + i * threads < size) {
            to[first + i * threads] = values[i] * factor;
        }
    }
}

// A thread takes an entry of the result. Its neighbours in the source are read soon after, by the
// threads of the next rows, and are still in the cache.
template <class T>
__global__ void transposeEntries(const T* from, unsigned rows, unsigned columns, std::size_t size,
                                 T* to) {
    if (const std::size_t index = globalThread(); index < size) {
        const auto inMatrix = static_cast<unsigned>(index % (rows * columns));
        to[index] = from[index - inMatrix + inMatrix % rows * columns + inMatrix / rows];
    }
}

template <class T>
__global__ void findLargestTopWord(const T* values, std::size_t size, int* largest) {
    int most = 0;
#pragma unroll 8
    for (std::size_t i = globalThread(); i < size; i += gridThreads()) {
        most = max(most, topWordOf(values[i]));
    }
    most = warpMax(most);
    if (laneIndex() == 0) {
        atomicMax(largest, most);
    }
}

// A warp for each row.
template <class T>
__global__ void measureRowsByWarp(const T* matrix, std::size_t size, double* pairs) {
    const std::size_t i = blockIdx.x;
    const T* const row = matrix + i * size;
    double squares = 0;
    for (std::size_t j = i + 1 + threadIdx.x; j < size; j += warpLanes) {
        squares += static_cast<double>(row[j]) * row[j];
    }
    squares = warpSum(squares);
    if (threadIdx.x == 0) {
        pairs[2 * i] = row[i];
        pairs[2 * i + 1] = sqrt(squares);
    }
}

template <class T>
__global__ void drawEntries(T* values, std::size_t size, std::uint64_t seed) {
    for (std::size_t i = globalThread(); i < size; i += gridThreads()) {
        values[i] = randomEntry<T>(seed, 0, i);
    }
}

template <class T>
__global__ void jitterValues(T* values, std::size_t size) {
    for (std::size_t i = globalThread(); i < size; i += gridThreads()) {
        values[i] += randomEntry<T>(0, 1, i) * static_cast<T>(epsilonOf<T>) *
                     (2 * fabs(values[i]) + T{0x1p-16});
    }
}

} // namespace

template <class T>
void jitterOnGpu(T* values, std::size_t size, GpuLab::Stream stream) {
    jitterValues<<<blocksOver(size), threads, 0, stream>>>(values, size);
    GpuLab::checkLaunch("jitterValues");
}

template <class T>
void GpuPasses<T>::copyMatrix(const Copy<T>& copy, GpuLab::Stream stream) {
    const unsigned across = blocksFor(copy.columns, side);
    copyPatches<<<blocksFor(copy.rows, side) * across, threads, 0, stream>>>(copy, across);
    GpuLab::checkLaunch("copyPatches");
}

template <class T>
void GpuPasses<T>::transposeEach(const T* from, MatrixShape shape, T* to, GpuLab::Stream stream) {
    const std::size_t size = shape.count * shape.rows * shape.columns;
    transposeEntries<<<blocksFor(size, threads), threads, 0, stream>>>(
        from, static_cast<unsigned>(shape.rows), static_cast<unsigned>(shape.columns), size, to);
    GpuLab::checkLaunch("transposeEntries");
}

template <class T>
void GpuPasses<T>::scaleValues(const T* from, std::size_t size, T* to, T factor,
                               GpuLab::Stream stream) {
    multiplyValues<<<blocksFor(size, valuesPerThread * threads), threads, 0, stream>>>(from, size,
                                                                                       to, factor);
    GpuLab::checkLaunch("multiplyValues");
}

template <class T>
unsigned GpuPasses<T>::largestTopWord(const T* values, std::size_t size, GpuLab::Stream stream) {
    const DeviceScratch<int> largest(1, stream);
    GpuLab::fillBytes(largest.span(), 0, stream);
    findLargestTopWord<<<blocksOver(size), threads, 0, stream>>>(values, size, largest.data());
    GpuLab::checkLaunch("findLargestTopWord");
    return GpuLab::toHost(largest.span(), stream).front();
}

template <class T>
void GpuPasses<T>::measureRows(const T* matrix, std::size_t size, double* pairs,
                               GpuLab::Stream stream) {
    measureRowsByWarp<<<blocksFor(size, 1), warpLanes, 0, stream>>>(matrix, size, pairs);
    GpuLab::checkLaunch("measureRowsByWarp");
}

template <class T>
void GpuPasses<T>::fillRandom(T* values, std::size_t size, std::uint64_t seed,
                              GpuLab::Stream stream) {
    drawEntries<<<blocksOver(size), threads, 0, stream>>>(values, size, seed);
    GpuLab::checkLaunch("drawEntries");
}

template void jitterOnGpu(float*, std::size_t, GpuLab::Stream);
template void jitterOnGpu(double*, std::size_t, GpuLab::Stream);
template struct GpuPasses<float>;
template struct GpuPasses<double>;

} // namespace TensorKernels::detail
