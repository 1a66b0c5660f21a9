// The matrices here are so small that a launch costs more than its arithmetic. So an update is
// three kernels, and the host never waits for it. Sums are made in parts, which the next kernel
// adds in a fixed order.
#include "cp/update.h"

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

namespace TensorKernels::detail {
namespace {

constexpr unsigned cpThreads = 256;
constexpr unsigned cpWarps = cpThreads / warpLanes;

// A block takes 32 entries of M and one part of the fibres, and each of its warps a share of those.
template <class T>
__global__ void __launch_bounds__(cpThreads)
    sumFibres(Remainder<T> remainder, unsigned partCount, T* parts) {
    __shared__ double sums[cpWarps][warpLanes];
    const auto [y, view, others, rank] = remainder;
    const std::size_t entries = view.size * rank;
    const std::size_t entry = std::size_t{blockIdx.x / partCount} * warpLanes + laneIndex();
    const unsigned part = blockIdx.x % partCount;
    double sum = 0;
    if (entry < entries) {
        const auto after = static_cast<unsigned>(view.after);
        const auto fibres = static_cast<unsigned>(view.fibres());
        const std::size_t i = entry / rank;
        const std::size_t r = entry - i * rank;
#pragma unroll 8
        for (unsigned fibre = part * cpWarps + warpIndex(); fibre < fibres;
             fibre += partCount * cpWarps) {
            const std::size_t row = (fibre / after * view.size + i) * after + fibre % after;
            sum += static_cast<double>(y[row * rank + r]) * others[std::size_t{fibre} * rank + r];
        }
    }
    sums[warpIndex()][laneIndex()] = sum;
    __syncthreads();
    if (warpIndex() == 0 && entry < entries) {
        for (unsigned warp = 1; warp < cpWarps; ++warp) {
            sum += sums[warp][laneIndex()];
        }
        parts[part * entries + entry] = static_cast<T>(sum);
    }
}

// What the three kernels pass on.
struct Between {
    double* h;
    double* inverse;
    double* a;
    double* sums; // For each block of stepRows, its rows' Gram matrix and then an UpdateEffect.
    unsigned blocks;
};

template <class T>
__global__ void __launch_bounds__(OneBlock::threads)
    invertInBlock(Update<T> update, Between between) {
    constexpr unsigned mostInShared = 64;
    __shared__ double row[mostCpRank];
    __shared__ double work[mostInShared * mostInShared];
    const OneBlock team{warpIndex(), laneIndex()};
    if (update.rank <= mostInShared) {
        invertGrams(update, between.h, between.inverse, work, row, team);
    } else {
        invertGrams(update, between.h, between.inverse, between.inverse, row, team);
    }
}

constexpr unsigned tileEntries = 2 * mostCpRank;

// Each row of A takes its step alone. A block takes a tile of rows at a time.
template <class T>
__global__ void __launch_bounds__(cpThreads)
    stepRows(Update<T> update, Between between, unsigned tileRows) {
    __shared__ double a[tileEntries];
    __shared__ double slope[tileEntries];
    __shared__ double effects[2][cpWarps];
    const unsigned rank = update.rank;
    double* const sums = between.sums + std::size_t{blockIdx.x} * (rank * rank + 2);
    double explained = 0;
    double gain = 0;
    for (unsigned top = blockIdx.x * tileRows; top < update.rows; top += gridDim.x * tileRows) {
        const unsigned size = min(tileRows, update.rows - top) * rank;
        const std::size_t first = std::size_t{top} * rank;
        const auto rowTimes = [&](const double* tile, const double* matrix, unsigned i) {
            const unsigned r = i % rank;
            double sum = 0;
#pragma unroll 8
            for (unsigned q = 0; q < rank; ++q) {
                sum += tile[i - r + q] * matrix[q * rank + r];
            }
            return sum;
        };
        // Load the rows of A, and add up the parts of M.
        for (unsigned i = threadIdx.x; i < size; i += cpThreads) {
            a[i] = update.factor[first + i] * update.weights[i % rank];
            double m = 0;
#pragma unroll 4
            for (std::size_t part = 0; part < update.partCount; ++part) {
                m += update.parts[part * update.rows * rank + first + i];
            }
            slope[i] = m;
        }
        __syncthreads();
        // The slope is M - A H.
        for (unsigned i = threadIdx.x; i < size; i += cpThreads) {
            const double m = slope[i];
            slope[i] = m - rowTimes(a, between.h, i);
            explained += a[i] * (m + slope[i]);
        }
        __syncthreads();
        // The step is the slope times the inverse.
        for (unsigned i = threadIdx.x; i < size; i += cpThreads) {
            const double step = rowTimes(slope, between.inverse, i);
            gain += step * (slope[i] + ridgeOf<T> * step);
            between.a[first + i] = a[i] += step;
        }
        __syncthreads();
        // Add the new rows to this block's Gram matrix.
        for (unsigned entry = threadIdx.x; entry < rank * rank; entry += cpThreads) {
            double sum = top == blockIdx.x * tileRows ? 0 : sums[entry];
            for (unsigned row = 0; row < size; row += rank) {
                sum += a[row + entry / rank] * a[row + entry % rank];
            }
            sums[entry] = sum;
        }
        __syncthreads();
    }
    // Sum the effect over each warp, and then over the warps.
    explained = warpSum(explained + gain);
    gain = warpSum(gain);
    if (laneIndex() == 0) {
        effects[0][warpIndex()] = explained;
        effects[1][warpIndex()] = gain;
    }
    __syncthreads();
    if (threadIdx.x < 2) {
        double sum = 0;
        for (const double each : effects[threadIdx.x]) {
            sum += each;
        }
        sums[rank * rank + threadIdx.x] = sum;
    }
}

// Each block works out the columns' lengths for itself, and then takes a share of the entries.
template <class T>
__global__ void __launch_bounds__(cpThreads) normaliseColumns(Update<T> update, Between between) {
    __shared__ double normalisers[mostCpRank];
    const unsigned rank = update.rank;
    // The whole warp calls this.
    const auto total = [&](std::size_t entry) {
        double sum = 0;
        for (std::size_t block = laneIndex(); block < between.blocks; block += warpLanes) {
            sum += between.sums[block * (rank * rank + 2) + entry];
        }
        return warpSum(sum);
    };
    // The squared lengths are the Gram matrix's diagonal.
    for (unsigned r = warpIndex(); r < rank; r += cpWarps) {
        if (const double squares = total(r * rank + r); laneIndex() == 0) {
            normalisers[r] = normaliserOf(squares);
            if (blockIdx.x == 0) {
                update.weights[r] = sqrt(squares);
            }
        }
    }
    __syncthreads();
    // Scale the factor, and then its Gram matrix. The two entries after that are the effect.
    for (std::size_t i = globalThread(); i < std::size_t{update.rows} * rank; i += gridThreads()) {
        update.factor[i] = static_cast<T>(between.a[i] * normalisers[i % rank]);
    }
    for (unsigned entry = blockIdx.x * cpWarps + warpIndex(); entry < rank * rank + 2;
         entry += gridDim.x * cpWarps) {
        const double sum = total(entry);
        if (laneIndex() == 0 && entry < rank * rank) {
            update.grams[update.mode * rank * rank + entry] =
                sum * (normalisers[entry / rank] * normalisers[entry % rank]);
        } else if (laneIndex() == 0) {
            (entry == rank * rank ? update.effect->explained : update.effect->gain) = sum;
        }
    }
}

} // namespace

template <class T>
std::span<const T> finishOnGpu(const Remainder<T>& remainder, GrowingWorkspace<T>& room,
                               GpuLab::Stream stream) {
    const std::size_t entries = remainder.view.size * remainder.rank;
    const unsigned tiles = blocksFor(entries, warpLanes);
    const unsigned partCount = std::clamp(std::min(8 * GpuLab::gpuInfo().multiprocessors / tiles,
                                                   blocksFor(remainder.view.fibres(), 8 * cpWarps)),
                                          1U, 128U);
    T* const parts = room.get(partCount * entries);
    sumFibres<<<tiles * partCount, cpThreads, 0, stream>>>(remainder, partCount, parts);
    GpuLab::checkLaunch("sumFibres");
    return {parts, partCount * entries};
}

template <class T>
void updateOnGpu(const Update<T>& update, GrowingWorkspace<double>& room, GpuLab::Stream stream) {
    const std::size_t area = std::size_t{update.rank} * update.rank;
    const std::size_t size = std::size_t{update.rows} * update.rank;
    const unsigned enough = 2 * GpuLab::gpuInfo().multiprocessors;
    const unsigned tileRows =
        std::min(std::max(blocksFor(update.rows, enough), blocksFor(cpThreads, update.rank)),
                 tileEntries / update.rank);
    const unsigned blocks =
        std::min({blocksFor(update.rows, tileRows), enough, blocksFor(std::size_t{1} << 23, area)});
    double* const h = room.get(2 * area + size + blocks * (area + 2));
    const Between between{h, h + area, h + 2 * area, h + 2 * area + size, blocks};

    invertInBlock<<<1, OneBlock::threads, 0, stream>>>(update, between);
    GpuLab::checkLaunch("invertInBlock");
    stepRows<<<blocks, cpThreads, 0, stream>>>(update, between, tileRows);
    GpuLab::checkLaunch("stepRows");
    const unsigned shares = std::max(blocksFor(size, cpThreads), blocksFor(area + 2, cpWarps));
    normaliseColumns<<<std::min(shares, enough), cpThreads, 0, stream>>>(update, between);
    GpuLab::checkLaunch("normaliseColumns");
}

template std::span<const float> finishOnGpu(const Remainder<float>&, GrowingWorkspace<float>&,
                                            GpuLab::Stream);
template std::span<const double> finishOnGpu(const Remainder<double>&, GrowingWorkspace<double>&,
                                             GpuLab::Stream);
template void updateOnGpu(const Update<float>&, GrowingWorkspace<double>&, GpuLab::Stream);
template void updateOnGpu(const Update<double>&, GrowingWorkspace<double>&, GpuLab::Stream);

} // namespace TensorKernels::detail
