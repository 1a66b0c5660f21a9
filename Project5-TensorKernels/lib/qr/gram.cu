// The rows are cut into parts, whose Gram matrices are found apart and then added. That gives every
// block work, though the result is a single tile. It also keeps each sum short: in a column of
// equal entries, such as a regression's intercept, the rounding errors of one long sum do not
// cancel, and grow with its length.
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

/// How a block takes a matrix that would leave cuBLAS's tiles nearly empty. A thread has one patch
/// of the Gram matrix's upper triangle. A group of threads has them all, and a share of the rows.
struct Narrow {
    static constexpr std::size_t mostColumns = 32;
    static constexpr unsigned side = 4;        ///< Of a patch.
    static constexpr unsigned longestSum = 64; ///< Of a thread.
    static constexpr unsigned loadsAhead = 8;  ///< Of a thread.
    /// Rows are padded to an odd length, which adds half at most.
    static constexpr unsigned sharedEntries = loadsAhead * gramThreads * 3 / 2 + side;

    unsigned patches;
    unsigned groups;

    explicit Narrow(std::size_t columns)
        : patches(blocksFor(columns, side) * (blocksFor(columns, side) + 1) / 2),
          groups(gramThreads / patches) {}
};

template <class T>
struct GramPatch {
    static constexpr unsigned side = Narrow::side;
    unsigned top = 0;
    unsigned left = 0;
    T sums[side * side] = {};

    /// The patches are numbered down each column of the triangle.
    __device__ explicit GramPatch(unsigned number) : top(side * number) {
        for (; top > left; left += side) {
            top -= left + side;
        }
    }

    /// What it reads past the row's end goes into sums that are not stored.
    __device__ void addRow(const T* row) {
#pragma unroll
        for (unsigned i = 0; i < side * side; ++i) {
            sums[i] += row[top + i / side] * row[left + i % side];
        }
    }

    /// The upper half of the groups hands its sums to the lower, until the first has them all.
    __device__ void addGroups(Narrow narrow, T* shared) {
        static_assert(side * side * gramThreads / 2 <= Narrow::sharedEntries);
        for (unsigned groups = narrow.groups; groups > 1; groups -= groups / 2) {
            const unsigned handing = groups / 2 * narrow.patches;
            const unsigned place = threadIdx.x - (groups * narrow.patches - handing);
#pragma unroll
            for (unsigned i = 0; i < side * side; ++i) {
                if (place < handing) {
                    shared[i * handing + place] = sums[i];
                }
            }
            __syncthreads();
#pragma unroll
            for (unsigned i = 0; i < side * side; ++i) {
                sums[i] += threadIdx.x < handing ? shared[i * handing + threadIdx.x] : 0;
            }
            __syncthreads();
        }
    }

    __device__ void store(T* gram, unsigned n) const {
#pragma unroll
        for (unsigned i = 0; i < side * side; ++i) {
            if (top + i / side < n && left + i % side < n) {
                gram[(top + i / side) * n + left + i % side] = sums[i];
            }
        }
    }
};

/// A thread's share of the rows that are on their way to shared memory: one column of some.
template <class T>
struct RowsAhead {
    unsigned n;
    unsigned apart = gramThreads / n;
    unsigned firstRow = threadIdx.x / n;
    T entries[Narrow::loadsAhead] = {};

    __device__ unsigned rows() const { return Narrow::loadsAhead * apart; }
    __device__ unsigned pitch() const { return n | 1; }

    __device__ void load(const T* part, unsigned top, unsigned end) {
#pragma unroll
        for (unsigned i = 0; i < Narrow::loadsAhead; ++i) {
            if (const unsigned row = top + firstRow + i * apart; row < end) {
                entries[i] = part[row * n + threadIdx.x % n];
            }
        }
    }

    __device__ void stage(T* shared) const {
#pragma unroll
        for (unsigned i = 0; i < Narrow::loadsAhead; ++i) {
            if (firstRow < apart) {
                shared[(firstRow + i * apart) * pitch() + threadIdx.x % n] = entries[i];
            }
        }
    }
};

// A block takes a part. The next rows are loaded while these are multiplied.
template <class T>
__global__ void __launch_bounds__(gramThreads, 3)
    multiplyNarrowParts(Parts<T> parts, Narrow narrow) {
    __shared__ T shared[Narrow::sharedEntries];
    const auto n = static_cast<unsigned>(parts.shape.columns);
    const auto rows = static_cast<unsigned>(parts.rowsEach());
    const std::size_t matrix = blockIdx.x / parts.count;
    const std::size_t part = blockIdx.x % parts.count;
    const T* const first = parts.row(matrix, part * rows);
    const unsigned group = threadIdx.x / narrow.patches;

    GramPatch<T> patch(threadIdx.x % narrow.patches);
    RowsAhead<T> ahead{n};
    ahead.load(first, 0, rows);
    for (unsigned i = threadIdx.x; i < Narrow::sharedEntries; i += gramThreads) {
        shared[i] = 0; // Patches reach into the padding.
    }
    __syncthreads();
    for (unsigned top = 0; top < rows; top += ahead.rows()) {
        ahead.stage(shared);
        __syncthreads();
        ahead.load(first, top + ahead.rows(), rows);
        const unsigned staged = group < narrow.groups ? min(ahead.rows(), rows - top) : 0;
        for (unsigned i = group; i < staged; i += narrow.groups) {
            patch.addRow(shared + i * ahead.pitch());
        }
        __syncthreads();
    }
    patch.addGroups(narrow, shared);
    if (group == 0) {
        patch.store(parts.gram(matrix, part), n);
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
void multiplyUpper(Matrices<const T> all, MatrixShape shape, Matrices<T> gram, bool adds,
                   GpuLab::Stream stream) {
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

// The rows that cuBLAS sums at once. With fewer, writing the parts would be much of the traffic.
std::size_t longestSumOf(std::size_t columns) {
    return 8 * columns;
}

// Enough for short sums, and then enough to fill the GPU, while each is much larger than its
// result.
std::size_t partsFor(MatrixShape shape) {
    constexpr std::size_t leastEntries = 4096;
    constexpr std::size_t tileSide = 64;
    const auto [rows, n, count] = shape;
    const std::size_t blocks = std::size_t{4} * GpuLab::gpuInfo().multiprocessors;
    const std::size_t forAccuracy =
        n <= Narrow::mostColumns
            ? blocksFor(rows, std::size_t{Narrow::longestSum} * Narrow(n).groups)
            : std::min<std::size_t>(blocksFor(rows, longestSumOf(n)), blocks);
    const std::size_t tiles = count * blocksFor(n, tileSide) * blocksFor(n, tileSide);
    return std::max(forAccuracy,
                    std::min(blocks / tiles, rows / std::max(2 * n, leastEntries / n)));
}

// One matrix, or a batch of narrow ones.
template <class T, class Sum>
void gramByParts(const T* a, MatrixShape shape, Matrices<Sum> gram, bool adds,
                 GpuLab::Stream stream) {
    const std::size_t n = shape.columns;
    const std::size_t count = partsFor(shape);
    const DeviceScratch<T> grams(shape.count * count * n * n, stream);
    const Parts<T> parts{a, shape, count, grams.data()};
    if (n <= Narrow::mostColumns) {
        multiplyNarrowParts<<<static_cast<unsigned>(shape.count * count), gramThreads, 0, stream>>>(
            parts, Narrow(n));
    } else {
        multiplyUpper(packed(a, parts.rowsEach(), n), {parts.rowsEach(), n, count},
                      packed(grams.data(), n, n), false, stream);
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
    if (n <= Narrow::mostColumns) {
        gramByParts(a, shape, gram, adds, stream);
        return;
    }
    // A call of cuBLAS takes one part of each matrix, or all the parts of one: whichever needs
    // fewer.
    if (const std::size_t parts = blocksFor(rows, longestSumOf(n)); parts < 2 * count) {
        const Chunks chunks{rows, blocksFor(rows, parts)};
        for (std::size_t i = 0; i < chunks.count(); ++i) {
            multiplyUpper(packed(a, rows, n).from(chunks.begin(i), 0),
                          {chunks.end(i) - chunks.begin(i), n, count}, gram, adds || i > 0, stream);
        }
        return;
    }
    for (std::size_t i = 0; i < count; ++i) {
        gramByParts<T, T>(a + i * rows * n, {rows, n}, {gram.row(i, 0), gram.pitch, 0}, adds,
                          stream);
    }
}

template void addGramOnGpu(RowBlock<const float>, std::size_t, double*, GpuLab::Stream);
template void addGramOnGpu(RowBlock<const double>, std::size_t, double*, GpuLab::Stream);
template void formGramsOnGpu(const float*, MatrixShape, Matrices<float>, bool, GpuLab::Stream);
template void formGramsOnGpu(const double*, MatrixShape, Matrices<double>, bool, GpuLab::Stream);

} // namespace TensorKernels::detail
