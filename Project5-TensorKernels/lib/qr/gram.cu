// As one product, a small Gram matrix of many rows would be a single tile, and the work of a single
// block. So the rows are cut into equal parts, whose Gram matrices are a batch of products.
#include "qr/gram.h"

#include <bit>

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

namespace TensorKernels::detail {
namespace {

constexpr unsigned gramThreads = 256;

/// A batch of matrices, each cut into `count` parts. Fewer than `count` rows are left over.
template <class T>
struct Parts {
    const T* a;
    MatrixShape shape;
    std::size_t count;
    T* grams;

    GPULAB_HOST_DEVICE std::size_t rowsEach() const { return shape.rows / count; }
    __device__ const T* row(std::size_t matrix, std::size_t i) const {
        return a + (matrix * shape.rows + i) * shape.columns;
    }
    __device__ T* gram(std::size_t matrix, std::size_t part) const {
        return grams + (matrix * count + part) * shape.columns * shape.columns;
    }
};

// cuBLAS's tiles would be nearly empty for so few columns. A block takes a part. Its threads lie
// along the rows, so each keeps to one column, and sums that column's row of the Gram matrix.
template <class T>
__global__ void __launch_bounds__(gramThreads) multiplyThinParts(Parts<T> parts) {
    __shared__ T ofThreads[mostThinSide][gramThreads + 1];
    const auto n = static_cast<unsigned>(parts.shape.columns);
    const std::size_t matrix = blockIdx.x / parts.count;
    const std::size_t part = blockIdx.x % parts.count;
    const T* const first = parts.row(matrix, part * parts.rowsEach());
    const auto end = static_cast<unsigned>(parts.rowsEach());
    const unsigned rowsAtOnce = gramThreads / n;
    const unsigned column = threadIdx.x % n;
    T sums[mostThinSide] = {};
#pragma unroll 4
    for (unsigned i = threadIdx.x < rowsAtOnce * n ? threadIdx.x / n : end; i < end;
         i += rowsAtOnce) {
        const T own = first[i * n + column];
#pragma unroll
        for (unsigned j = 0; j < mostThinSide; ++j) {
            sums[j] += own * (j < n ? first[i * n + j] : 0);
        }
    }
#pragma unroll
    for (unsigned j = 0; j < mostThinSide; ++j) {
        ofThreads[j][threadIdx.x] = sums[j];
    }
    __syncthreads();
    for (unsigned entry = warpIndex(); entry < n * n; entry += gramThreads / warpLanes) {
        T sum = 0;
        for (unsigned i = laneIndex(); i < rowsAtOnce; i += warpLanes) {
            sum += ofThreads[entry % n][i * n + entry / n];
        }
        if (sum = warpSum(sum); laneIndex() == 0) {
            parts.gram(matrix, part)[entry] = sum;
        }
    }
}

// An entry has `shares` threads, which share out the parts and the rows left over.
template <class T, class Sum>
__global__ void __launch_bounds__(gramThreads)
    addParts(Parts<T> parts, unsigned shares, Matrices<Sum> gram, bool adds) {
    __shared__ double sums[gramThreads];
    const auto n = static_cast<unsigned>(parts.shape.columns);
    const unsigned entries = gramThreads / shares;
    const unsigned share = threadIdx.x / entries;
    const std::size_t matrix = blockIdx.x % parts.shape.count;
    const unsigned entry = blockIdx.x / parts.shape.count * entries + threadIdx.x % entries;
    const unsigned i = entry / n;
    const unsigned j = entry % n;
    const std::size_t firstLeft = parts.count * parts.rowsEach();
    double sum = 0;
    for (std::size_t part = share; i <= j && part < parts.count; part += shares) {
        const bool hasRow = firstLeft + part < parts.shape.rows;
        const T* const row = parts.row(matrix, hasRow ? firstLeft + part : 0);
        sum += parts.gram(matrix, part)[entry] + (hasRow ? 1.0 : 0.0) * row[i] * row[j];
    }
    sums[threadIdx.x] = sum;
    __syncthreads();
    if (share == 0 && i <= j) {
        for (unsigned other = 1; other < shares; ++other) {
            sum += sums[other * entries + threadIdx.x];
        }
        Sum& total = gram.row(matrix, i)[j];
        total = static_cast<Sum>(adds ? total + sum : sum);
    }
}

template <class T>
void multiplyUpper(const T* a, MatrixShape shape, Matrices<T> gram, bool adds,
                   GpuLab::Stream stream) {
    const Matrices<const T> all = packed(a, shape.rows, shape.columns);
    const Chunks strips = stripsOf(shape);
    for (std::size_t strip = 0; strip < strips.count(); ++strip) {
        const std::size_t left = strips.begin(strip);
        multiplyEach<T>({.a = all,
                         .b = all.from(0, left),
                         .c = gram.from(0, left),
                         .shape = {strips.end(strip), strips.end(strip) - left, shape.rows, true},
                         .count = shape.count,
                         .beta = adds ? T{1} : T{0}},
                        {true, stream});
    }
}

// Enough tiles of 64 x 64 to fill the GPU, from parts that are much larger than their results.
std::size_t partsFor(MatrixShape shape) {
    constexpr std::size_t leastEntries = 4096;
    const std::size_t n = shape.columns;
    const std::size_t tiles = shape.count * blocksFor(n, 64) * blocksFor(n, 64);
    const std::size_t enough = std::size_t{4} * GpuLab::gpuInfo().multiprocessors / tiles;
    return std::max<std::size_t>(std::min(enough, shape.rows / std::max(2 * n, leastEntries / n)),
                                 1);
}

// One matrix, or a batch of thin ones.
template <class T, class Sum>
void gramByParts(const T* a, MatrixShape shape, Matrices<Sum> gram, bool adds,
                 GpuLab::Stream stream) {
    const std::size_t n = shape.columns;
    const std::size_t count = partsFor(shape);
    const DeviceScratch<T> grams(shape.count * count * n * n, stream);
    const Parts<T> parts{a, shape, count, grams.data()};
    if (n <= mostThinSide) {
        multiplyThinParts<<<static_cast<unsigned>(shape.count * count), gramThreads, 0, stream>>>(
            parts);
    } else {
        multiplyUpper(a, {parts.rowsEach(), n, count}, packed(grams.data(), n, n), false, stream);
    }
    const auto shares =
        static_cast<unsigned>(std::bit_floor(std::clamp<std::size_t>(count / 4, 1, 64)));
    addParts<<<blocksFor(n * n, gramThreads / shares) * static_cast<unsigned>(shape.count),
               gramThreads, 0, stream>>>(parts, shares, gram, adds);
    GpuLab::checkLaunch("addParts");
}

} // namespace

template <class T>
void addGramOnGpu(RowBlock<const T> a, std::size_t columns, double* gram, GpuLab::Stream stream) {
    gramByParts(a.data, {a.rows, columns}, packed(gram, columns, columns), true, stream);
}

template <class T>
void formGramsOnGpu(const T* a, MatrixShape shape, Matrices<T> gram, bool adds,
                    GpuLab::Stream stream) {
    const auto [rows, n, count] = shape;
    // A block takes about as long over this many rows as the launches for one matrix's parts do.
    constexpr std::size_t rowsWorthParts = 512;
    if (n <= mostThinSide) {
        gramByParts(a, shape, gram, adds, stream);
    } else if (rows <= count * rowsWorthParts || partsFor(shape) == 1) {
        multiplyUpper(a, shape, gram, adds, stream);
    } else {
        for (std::size_t i = 0; i < count; ++i) {
            gramByParts<T, T>(a + i * rows * n, {rows, n}, {gram.row(i, 0), gram.pitch, 0}, adds,
                              stream);
        }
    }
}

template void addGramOnGpu(RowBlock<const float>, std::size_t, double*, GpuLab::Stream);
template void addGramOnGpu(RowBlock<const double>, std::size_t, double*, GpuLab::Stream);
template void formGramsOnGpu(const float*, MatrixShape, Matrices<float>, bool, GpuLab::Stream);
template void formGramsOnGpu(const double*, MatrixShape, Matrices<double>, bool, GpuLab::Stream);

} // namespace TensorKernels::detail
