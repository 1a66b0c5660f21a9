// The update of update.h on the GPU, in three phases that the host never waits for:
//
//     invert      H and inv(H + ridge I), in invert.cu
//     step        A += (M - A H) inv(H + ridge I), with the new A's Gram matrix and the effect
//     normalise   the factor is A with columns of length 1, and the weights are their lengths
//
// At a low rank a launch costs more than its arithmetic, so the step is one kernel. At a high rank
// its products go to cuBLAS. Sums are made in parts, which the last phase adds in a fixed order.
#include "cp/update.h"

#include <gpulab/detail/launch.cuh>

#include "core/products.h"
#include "cp/non_negative.h"
#include "qr/gram.h"
#include "tensor/block_sum.cuh"

namespace TensorKernels::detail {
namespace {

constexpr unsigned updateThreads = 256;
constexpr unsigned mostFusedStepRank = 64;
// In a long mode the arithmetic counts, and not the launches.
constexpr unsigned mostFusedRankOfLongMode = 32;
constexpr unsigned fusedBlocksPerMultiprocessor = 2; // Each leaves a Gram matrix to add.
constexpr unsigned plainBlocksPerMultiprocessor = 8;

// What the step leaves for the last phase.
struct Stepped {
    double* a;         // rows x rank.
    double* gramParts; // Each is rank x rank, and right in its upper triangle.
    unsigned gramPartCount;
    UpdateEffect* effects; // One for each block of the step.
    unsigned effectCount;
};

// Entry i of A, before the step.
template <class T>
__device__ double weightedFactor(const Update<T>& update, std::size_t i, unsigned column) {
    return update.factor[i] * update.weights[column];
}

// One entry's share of the effect, from its entries of A, M, M - A H and the step D. The model
// explains 2 A . M - A . A H of the tensor's squared norm, and A + D explains 2 D . (M - A H) -
// D . D H more. Since D (H + ridge I) = M - A H, that gain is D . (M - A H + ridge D).
template <class T>
__device__ void addEffect(UpdateEffect& effect, double a, double m, double residual, double step) {
    const double gain = step * (residual + ridgeOf<T> * step);
    effect.explained += a * (m + residual) + gain;
    effect.gain += gain;
}

__device__ void storeBlockEffect(UpdateEffect own, UpdateEffect* to) {
    __shared__ double explained[warpLanes];
    __shared__ double gains[warpLanes];
    const UpdateEffect sum{sumOverBlock(own.explained, explained), sumOverBlock(own.gain, gains)};
    if (threadIdx.x == 0) {
        *to = sum;
    }
}

// As many whole rows as the block has threads for, in shared memory, with an entry for each thread.
class RowTile {
public:
    static constexpr unsigned ownGramEntries =
        mostFusedStepRank * mostFusedStepRank / updateThreads;

    __device__ RowTile(double* entries, double* square, unsigned rank)
        : entries_(entries), square_(square), rank_(rank) {}

    __device__ unsigned rows() const { return updateThreads / rank_; }
    __device__ unsigned ownRow() const { return threadIdx.x / rank_; }
    __device__ unsigned ownColumn() const { return threadIdx.x % rank_; }

    // The whole block calls this, and each thread gives its entry.
    __device__ void set(double ownEntry) const {
        __syncthreads();
        entries_[threadIdx.x] = ownEntry;
        __syncthreads();
    }

    // The same, but it returns this thread's entry of the tile times a square matrix.
    __device__ double setAndMultiply(double ownEntry, const double* square) const {
        __syncthreads();
#pragma unroll 4
        for (unsigned entry = threadIdx.x; entry < rank_ * rank_; entry += updateThreads) {
            square_[entry] = square[entry];
        }
        set(ownEntry);
        if (ownRow() >= rows()) {
            return 0;
        }
        const double* const row = entries_ + ownRow() * rank_;
        const double* const column = square_ + ownColumn();
        double sum = 0;
#pragma unroll 4
        for (unsigned q = 0; q < rank_; ++q) {
            sum += row[q] * column[q * rank_];
        }
        return sum;
    }

    // Calls visit(k, place in the matrix) for this thread's entries of a square matrix.
    template <class Visit>
    __device__ void forEachOwnGramEntry(Visit visit) const {
#pragma unroll
        for (unsigned k = 0; k < ownGramEntries; ++k) {
            if (const unsigned entry = k * updateThreads + threadIdx.x; entry < rank_ * rank_) {
                visit(k, entry);
            }
        }
    }

    __device__ double gramEntry(unsigned entry) const {
        const double* const first = entries_ + entry / rank_;
        const double* const second = entries_ + entry % rank_;
        double sum = 0;
#pragma unroll 4
        for (unsigned row = 0; row < rows(); ++row) {
            sum += first[row * rank_] * second[row * rank_];
        }
        return sum;
    }

private:
    double* entries_;
    double* square_;
    unsigned rank_;
};

// The whole step at a low rank. Each row of A takes its step alone.
template <class T>
__global__ void __launch_bounds__(updateThreads)
    stepRows(Update<T> update, NormalEquations equations, Stepped stepped) {
    __shared__ double entries[updateThreads];
    __shared__ double square[mostFusedStepRank * mostFusedStepRank];
    const unsigned rank = update.rank;
    const RowTile tile(entries, square, rank);

    double gram[RowTile::ownGramEntries]{};
    UpdateEffect effect{0, 0};
    for (unsigned top = blockIdx.x * tile.rows(); top < update.rows;
         top += gridDim.x * tile.rows()) {
        const bool hasEntry = tile.ownRow() < min(tile.rows(), update.rows - top);
        const std::size_t i = std::size_t{top} * rank + threadIdx.x;
        const double a = hasEntry ? weightedFactor(update, i, tile.ownColumn()) : 0;
        const double m = hasEntry ? update.mttkrpAt(i) : 0;

        const double residual = m - tile.setAndMultiply(a, equations.h);
        const double step = tile.setAndMultiply(residual, equations.inverse);
        addEffect<T>(effect, a, m, residual, step);

        tile.set(a + step);
        tile.forEachOwnGramEntry(
            [&](unsigned k, unsigned entry) { gram[k] += tile.gramEntry(entry); });
        if (hasEntry) {
            stepped.a[i] = a + step;
        }
    }
    double* const part = stepped.gramParts + blockIdx.x * rank * rank;
    tile.forEachOwnGramEntry([&](unsigned k, unsigned entry) { part[entry] = gram[k]; });
    storeBlockEffect(effect, stepped.effects + blockIdx.x);
}

// At a high rank, what comes before the products and what comes after.
template <class T>
__global__ void loadOperands(Update<T> update, double* a, double* m) {
    if (const std::size_t i = globalThread(); i < std::size_t{update.rows} * update.rank) {
        a[i] = weightedFactor(update, i, i % update.rank);
        m[i] = update.mttkrpAt(i);
    }
}

template <class T>
__global__ void __launch_bounds__(updateThreads)
    takeStep(Update<T> update, const double* residual, const double* step, Stepped stepped) {
    UpdateEffect effect{0, 0};
    for (std::size_t i = globalThread(); i < std::size_t{update.rows} * update.rank;
         i += gridThreads()) {
        addEffect<T>(effect, stepped.a[i], update.mttkrpAt(i), residual[i], step[i]);
        stepped.a[i] += step[i];
    }
    storeBlockEffect(effect, stepped.effects + blockIdx.x);
}

// Entry (i, j) of the new A's Gram matrix.
__device__ double gramOfStepped(const Stepped& stepped, unsigned rank, unsigned i, unsigned j) {
    const double* const parts = stepped.gramParts + min(i, j) * rank + max(i, j);
    double sum = 0;
#pragma unroll 16
    for (unsigned part = 0; part < stepped.gramPartCount; ++part) {
        sum += parts[part * rank * rank];
    }
    return sum;
}

__device__ void addUpEffects(const Stepped& stepped, UpdateEffect* to) {
    UpdateEffect own{0, 0};
    for (unsigned block = threadIdx.x; block < stepped.effectCount; block += updateThreads) {
        own.explained += stepped.effects[block].explained;
        own.gain += stepped.effects[block].gain;
    }
    storeBlockEffect(own, to);
}

// Each block works out the columns' lengths for itself, and then takes a share of the entries.
template <class T>
__global__ void __launch_bounds__(updateThreads)
    normaliseColumns(Update<T> update, Stepped stepped) {
    __shared__ double normalisers[mostCpRank];
    const unsigned rank = update.rank;
    for (unsigned r = threadIdx.x; r < rank; r += updateThreads) {
        const double squares = gramOfStepped(stepped, rank, r, r);
        normalisers[r] = normaliserOf(squares);
        if (blockIdx.x == 0) {
            update.weights[r] = sqrt(squares);
        }
    }
    __syncthreads();

    for (std::size_t i = globalThread(); i < std::size_t{update.rows} * rank; i += gridThreads()) {
        update.factor[i] = static_cast<T>(stepped.a[i] * normalisers[i % rank]);
    }
    for (auto entry = static_cast<unsigned>(globalThread()); entry < rank * rank;
         entry += gridDim.x * updateThreads) {
        const unsigned i = entry / rank;
        const unsigned j = entry % rank;
        update.gramOf(update.mode)[entry] =
            gramOfStepped(stepped, rank, i, j) * (normalisers[i] * normalisers[j]);
    }
    if (blockIdx.x == gridDim.x - 1) {
        addUpEffects(stepped, update.effect);
    }
}

// `spare` has room for two matrices of A's size.
template <class T>
void stepByProducts(const Update<T>& update, NormalEquations equations, const Stepped& stepped,
                    double* spare, GpuLab::Stream stream) {
    const std::size_t size = std::size_t{update.rows} * update.rank;
    double* const residual = spare;
    double* const step = spare + size;
    loadOperands<<<blocksFor(size, updateThreads), updateThreads, 0, stream>>>(update, stepped.a,
                                                                               residual);
    GpuLab::checkLaunch("loadOperands");
    // M becomes the residual, M - A H. The step is that times the inverse.
    const auto matrix = [&](double* values) { return packed(values, update.rows, update.rank); };
    const ProductShape shape{update.rows, update.rank, update.rank};
    multiplyEachOnGpu<double>({.a = matrix(stepped.a),
                               .b = matrix(equations.h),
                               .c = matrix(residual),
                               .shape = shape,
                               .alpha = -1,
                               .beta = 1},
                              stream);
    multiplyEachOnGpu<double>({matrix(residual), matrix(equations.inverse), matrix(step), shape},
                              stream);
    takeStep<<<stepped.effectCount, updateThreads, 0, stream>>>(update, residual, step, stepped);
    GpuLab::checkLaunch("takeStep");
}

} // namespace

template <class T>
void updateOnGpu(const Update<T>& update, GrowingWorkspace<double>& room, GpuLab::Stream stream) {
    const std::size_t area = std::size_t{update.rank} * update.rank;
    const std::size_t size = std::size_t{update.rows} * update.rank;
    const bool isLong = size > std::size_t{updateThreads} * GpuLab::gpuInfo().multiprocessors;
    const bool isBounded = update.floor > 0;
    const bool isFused =
        !isBounded && update.rank <= (isLong ? mostFusedRankOfLongMode : mostFusedStepRank);
    const unsigned mostBlocks =
        (isFused ? fusedBlocksPerMultiprocessor : plainBlocksPerMultiprocessor) *
        GpuLab::gpuInfo().multiprocessors;
    const auto blocksOver = [&](std::size_t entries) {
        return std::min(blocksFor(entries, updateThreads), mostBlocks);
    };
    const unsigned blocks =
        isFused     ? std::min(blocksFor(update.rows, updateThreads / update.rank), mostBlocks)
        : isBounded ? std::min(update.rows, mostBlocks)
                    : blocksOver(size);
    const unsigned gramParts = isFused ? blocks : 1;

    const std::size_t kept = size + (3 + gramParts) * area;
    double* const memory = room.get(kept + (isFused || isBounded ? 0 : 2 * size));
    const DeviceScratch<UpdateEffect> effects(blocks, stream);
    const NormalEquations equations{memory + size, memory + size + area, memory + size + 2 * area};
    const Stepped stepped{memory, memory + size + 3 * area, gramParts, effects.data(), blocks};

    invertOnGpu(update, equations, stream);
    if (isFused) {
        stepRows<<<blocks, updateThreads, 0, stream>>>(update, equations, stepped);
        GpuLab::checkLaunch("stepRows");
    } else if (isBounded) {
        descendOnGpu(update, equations.h, stepped.a, stepped.effects, blocks, stream);
    } else {
        stepByProducts(update, equations, stepped, memory + kept, stream);
    }
    if (!isFused) {
        formGramsOnGpu<double>(stepped.a, {update.rows, update.rank},
                               packed(stepped.gramParts, update.rank, update.rank), false, stream);
    }
    normaliseColumns<<<blocksOver(std::max(size, area)), updateThreads, 0, stream>>>(update,
                                                                                     stepped);
    GpuLab::checkLaunch("normaliseColumns");
}

template void updateOnGpu(const Update<float>&, GrowingWorkspace<double>&, GpuLab::Stream);
template void updateOnGpu(const Update<double>&, GrowingWorkspace<double>&, GpuLab::Stream);

} // namespace TensorKernels::detail
