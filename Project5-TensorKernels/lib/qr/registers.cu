// Householder's QR with the matrix in registers. With it in shared memory, every multiplication
// costs a load or a store. Here a thread keeps up to 16 rows of two columns, and only the
// reflections pass through shared memory, where one load serves four multiplications. A small
// matrix takes a few lanes, and a large one a whole block.
//
//               columns 0 1   2 3   4 5          A column is cut into slices, here two.
//     rows 0 2 4 ...    | a | | b | | c |        Threads a and d hold the first pair of
//     rows 1 3 5 ...    | d | | e | | f |        columns, and add up their dot products.
//
// Registers cannot be indexed at run time. So when a row is finished, the entries below it move up
// one register, and the row of the diagonal is always in the first.
#include <bit>

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/packet.cuh>
#include <gpulab/detail/warp.cuh>

#include "core/scaling.cuh"
#include "core/signals.h"
#include "qr/reflection.cuh"
#include "qr/rungs.h"

namespace TensorKernels::detail {
namespace {

struct RegisterTuning {
    static constexpr unsigned mostRows = 16; ///< Of a thread.
    static constexpr unsigned rowStep = 4;   ///< A step's code exists for each multiple of this.
    static constexpr unsigned mostThreads = 512; ///< Which leaves each 128 registers.
    static constexpr unsigned fewestThreads = 128;
};

/// How a batch is spread over threads.
struct Spread {
    unsigned slices;   ///< Of a column. A power of two.
    unsigned pairs;    ///< Of columns.
    unsigned matrices; ///< Of a block.
    unsigned packets;  ///< Of a slice of a reflection. Odd, to spread the slices over the banks.
    std::size_t threads;
    std::size_t sharedBytes;
};

template <class T>
Spread spreadOf(MatrixShape shape) {
    using Tuning = RegisterTuning;
    const unsigned slices = std::bit_ceil(blocksFor(shape.rows, Tuning::mostRows));
    const unsigned pairs = blocksFor(shape.columns, 2);
    const std::size_t team = std::size_t{slices} * pairs;
    const auto matrices = static_cast<unsigned>(
        std::clamp<std::size_t>(Tuning::fewestThreads / team, 1, shape.count));
    const unsigned rows = Tuning::rowStep * blocksFor(shape.rows, Tuning::rowStep * slices);
    const unsigned packets = (1 + rows / Packet<T>::size) | 1;
    return {slices,
            pairs,
            matrices,
            packets,
            std::size_t{warpLanes} * blocksFor(matrices * team, warpLanes),
            std::min(shape.rows, shape.columns) * matrices * slices * packets * sizeof(Packet<T>)};
}

template <class V>
struct ForBoth {
    V at[2];
};

/// One thread's slice of two columns.
template <class T>
class ColumnPair {
public:
    __device__ ColumnPair(const QrJob<T>& batch, Spread spread, Signals* signals)
        : rows_(static_cast<unsigned>(batch.shape.rows)),
          columns_(static_cast<unsigned>(batch.shape.columns)), k_(min(rows_, columns_)),
          slices_(spread.slices), pairsInWarp_(max(warpLanes / slices_, 1U)),
          packetsApart_(spread.matrices * slices_ * spread.packets), signals_(signals) {
        // Neighbouring lanes take the same rows, so they read one address of a reflection.
        const unsigned span = slices_ * pairsInWarp_;
        const unsigned pair = threadIdx.x / span * pairsInWarp_ + threadIdx.x % pairsInWarp_;
        const unsigned matrix = min(pair / spread.pairs, spread.matrices - 1);
        slice_ = threadIdx.x % span / pairsInWarp_;
        number_ = std::size_t{blockIdx.x} * spread.matrices + matrix;
        left_ = 2 * (pair - matrix * spread.pairs); // Past the last column in a spare thread.
        const bool exists = number_ < batch.shape.count;
        left_ = exists ? left_ : columns_;
        const unsigned source = exists ? matrix : 0; // Past the batch there are no reflections.
        reflections_ = dynamicShared<Packet<T>>() + (source * slices_ + slice_) * spread.packets;
    }

    /// Each column is scaled by itself, which changes only its own column of R.
    __device__ void loadScaled(const T* batch) {
        const T* const a = batch + number_ * rows_ * columns_;
        ForBoth<int> largest{};
        forEachEntry([&](unsigned row, unsigned side, T& entry) {
            entry = row < rows_ && left_ + side < columns_ ? a[row * columns_ + left_ + side] : 0;
            largest.at[side] = max(largest.at[side], topWordOf(entry));
        });
        largest = overSlices(largest, [](int x, int y) { return max(x, y); });
        scalings_ = {{Scaling<T>(largest.at[0]), Scaling<T>(largest.at[1])}};
        forEachEntry(
            [&](unsigned, unsigned side, T& entry) { entry *= scalings_.at[side].down(); });
    }

    /// Writes R, row by row, and leaves the reflections in shared memory.
    __device__ void factor(T* batch) {
        T* const r = batch + number_ * k_ * columns_;
        for (unsigned j = 0; j < k_; ++j) {
            withLiveRows(j, [&](auto live) {
                if (warpHolds(j, j + 1)) {
                    publishReflection(j, live);
                }
                __syncthreads();
                if (warpHolds(j + 1, columns_)) {
                    reflect(j, live);
                }
                if (holdsRow(j)) {
                    finishRow(j, r);
                }
                if (endsRegister(j)) {
                    moveUp(live);
                }
            });
        }
    }

    /// Applies the reflections to the identity, from the last back to the first.
    __device__ void formQ(T* batch) {
        forEachEntry([](unsigned, unsigned, T& entry) { entry = 0; });
        for (unsigned j = k_; j-- > 0;) {
            withLiveRows(j, [&](auto live) {
                if (endsRegister(j)) {
                    moveDown(live);
                }
                if (holdsRow(j) && holdsColumn(j)) {
                    const T sign = signOfDiagonal(imageOf(j));
                    entries_[0][0] = j == left_ ? sign : entries_[0][0];
                    entries_[1][0] = j == left_ ? entries_[1][0] : sign;
                }
                if (warpHolds(j, k_)) {
                    reflect(j, live);
                }
            });
        }
        T* const q = batch + number_ * rows_ * k_;
        forEachEntry([&](unsigned row, unsigned side, T entry) {
            if (row < rows_ && left_ + side < k_) {
                q[row * k_ + left_ + side] = entry;
            }
        });
    }

private:
    template <unsigned Rows>
    struct Live {
        static constexpr unsigned rows = Rows;
    };

    // Calls step() for as many registers as can hold rows from j on.
    template <class Step>
    __device__ void withLiveRows(unsigned j, Step step) const {
        constexpr unsigned unit = RegisterTuning::rowStep;
        static_assert(RegisterTuning::mostRows == 4 * unit);
        const unsigned rows = rows_ - (j & ~(slices_ - 1));
        const unsigned rowsOfUnit = unit * slices_;
        if (rows <= rowsOfUnit) {
            step(Live<unit>{});
        } else if (rows <= 2 * rowsOfUnit) {
            step(Live<2 * unit>{});
        } else if (rows <= 3 * rowsOfUnit) {
            step(Live<3 * unit>{});
        } else {
            step(Live<4 * unit>{});
        }
    }

    // Calls visit(row, side, entry), while no entry is moved up.
    template <class Visit>
    __device__ void forEachEntry(Visit visit) {
        withLiveRows(0, [&](auto live) {
#pragma unroll
            for (unsigned i = 0; i < decltype(live)::rows; ++i) {
                visit(slice_ + i * slices_, 0, entries_[0][i]);
                visit(slice_ + i * slices_, 1, entries_[1][i]);
            }
        });
    }

    __device__ bool holdsRow(unsigned j) const { return (j & (slices_ - 1)) == slice_; }
    __device__ bool holdsColumn(unsigned j) const { return j - left_ < 2; }
    __device__ bool endsRegister(unsigned j) const { return ((j + 1) & (slices_ - 1)) == 0; }

    // Whether the warp has a column from `first` to before `end`. Where a column spans warps, all
    // of them must take every step, since they meet at barriers.
    __device__ bool warpHolds(unsigned first, unsigned end) const {
        return slices_ > warpLanes || __any_sync(allLanes, left_ + 1 >= first && left_ < end) != 0;
    }

    // Combines two values over the threads of this pair of columns, and gives each the results.
    template <class V, class Combine>
    __device__ ForBoth<V> overSlices(ForBoth<V> own, Combine combine) {
#pragma unroll 1
        for (unsigned apart = pairsInWarp_; apart < warpLanes; apart *= 2) {
            own = {{combine(own.at[0], __shfl_xor_sync(allLanes, own.at[0], apart)),
                    combine(own.at[1], __shfl_xor_sync(allLanes, own.at[1], apart))}};
        }
        if (slices_ > warpLanes) {
            ForBoth<V>* const ofWarps = warpResults<V>(turn_ ^= 1);
            if (laneIndex() == 0) {
                ofWarps[warpIndex()] = own;
            }
            __syncthreads();
            const unsigned first = (threadIdx.x - slice_) / warpLanes;
            own = ofWarps[first];
#pragma unroll 1
            for (unsigned warp = first + 1; warp < first + slices_ / warpLanes; ++warp) {
                own = {{combine(own.at[0], ofWarps[warp].at[0]),
                        combine(own.at[1], ofWarps[warp].at[1])}};
            }
        }
        return own;
    }

    // Two arrays take turns, so that one is not written while a slow warp still reads it.
    template <class V>
    __device__ static ForBoth<V>* warpResults(unsigned turn) {
        __shared__ ForBoth<V> results[2][RegisterTuning::mostThreads / warpLanes];
        return results[turn];
    }

    __device__ ForBoth<T> sumOverSlices(ForBoth<T> own) {
        return overSlices(own, [](T x, T y) { return x + y; });
    }

    // This slice of reflection j: a packet with its weight and image, and then its vector.
    __device__ Packet<T>* reflectionOf(unsigned j) const {
        return reflections_ + j * packetsApart_;
    }
    __device__ T weightOf(unsigned j) const { return reflectionOf(j)->item[0]; }
    __device__ T imageOf(unsigned j) const { return reflectionOf(j)->item[1]; }

    template <unsigned Rows>
    __device__ void publishReflection(unsigned j, Live<Rows>) {
        constexpr unsigned size = Packet<T>::size;
        Packet<T> vector[Rows / size];
        T squares[2] = {};
#pragma unroll
        for (unsigned i = 0; i < Rows; ++i) {
            const T entry = j % 2 == 0 ? entries_[0][i] : entries_[1][i];
            vector[i / size].item[i % size] = entry;
            squares[i % 2] += i == 0 && holdsRow(j) ? 0 : entry * entry;
        }
        T& first = vector[0].item[0];
        const ForBoth<T> sums = sumOverSlices({{holdsRow(j) ? first : 0, squares[0] + squares[1]}});
        const Reflection<T> reflection(sums.at[0], sums.at[1]);
        first = holdsRow(j) ? reflection.head : first;
        if (holdsColumn(j)) {
            reflectionOf(j)[0] = {{reflection.weight, reflection.image}};
#pragma unroll
            for (unsigned i = 0; i < Rows / size; ++i) {
                reflectionOf(j)[1 + i] = vector[i];
            }
        }
    }

    template <unsigned Rows>
    __device__ void reflect(unsigned j, Live<Rows>) {
        constexpr unsigned size = Packet<T>::size;
        Packet<T> vector[Rows / size];
#pragma unroll
        for (unsigned i = 0; i < Rows / size; ++i) {
            vector[i] = reflectionOf(j)[1 + i];
        }
        ForBoth<T> dots{};
#pragma unroll
        for (unsigned i = 0; i < Rows; ++i) {
            dots.at[0] += vector[i / size].item[i % size] * entries_[0][i];
            dots.at[1] += vector[i / size].item[i % size] * entries_[1][i];
        }
        dots = sumOverSlices(dots);
        const T weight = weightOf(j);
#pragma unroll
        for (unsigned i = 0; i < Rows; ++i) {
            entries_[0][i] += dots.at[0] * weight * vector[i / size].item[i % size];
            entries_[1][i] += dots.at[1] * weight * vector[i / size].item[i % size];
        }
    }

    // Row j leaves for R. The zeros that stay keep it out of the later reflections.
    __device__ void finishRow(unsigned j, T* r) {
        const T image = imageOf(j);
#pragma unroll
        for (unsigned side = 0; side < 2; ++side) {
            if (const unsigned column = left_ + side; column < columns_) {
                const T scaled = (column == j ? image : entries_[side][0]) * signOfDiagonal(image);
                const T entry = column < j ? 0 : scaled * scalings_.at[side].up();
                r[j * columns_ + column] = entry;
                if (!isfinite(entry) || !scalings_.at[side].isFinite()) {
                    signals_->notFinite = 1;
                }
            }
            entries_[side][0] = 0;
        }
    }

    template <unsigned Rows>
    __device__ void moveUp(Live<Rows>) {
#pragma unroll
        for (auto& column : entries_) {
#pragma unroll
            for (unsigned i = 1; i < Rows; ++i) {
                column[i - 1] = column[i];
            }
            column[Rows - 1] = 0;
        }
    }

    template <unsigned Rows>
    __device__ void moveDown(Live<Rows>) {
#pragma unroll
        for (auto& column : entries_) {
#pragma unroll
            for (unsigned i = Rows - 1; i > 0; --i) {
                column[i] = column[i - 1];
            }
            column[0] = 0;
        }
    }

    T entries_[2][RegisterTuning::mostRows] = {};
    ForBoth<Scaling<T>> scalings_;
    unsigned rows_;
    unsigned columns_;
    unsigned k_;
    unsigned slices_;
    unsigned pairsInWarp_;
    unsigned packetsApart_;
    Signals* signals_;
    unsigned slice_;
    unsigned left_;      // The first of its columns.
    std::size_t number_; // Of its matrix in the batch.
    Packet<T>* reflections_;
    unsigned turn_ = 0;
};

template <class T>
__global__ void __launch_bounds__(RegisterTuning::mostThreads)
    factorInRegisters(QrJob<T> job, Spread spread, Signals* signals) {
    ColumnPair<T> columns(job, spread, signals);
    columns.loadScaled(job.a);
    columns.factor(job.r);
    if (job.wantsQ) {
        columns.formQ(job.q);
    }
}

std::size_t roomForReflections() {
    constexpr std::size_t forWarpResults = 1024;
    return GpuLab::gpuInfo().sharedBytesPerBlock - forWarpResults;
}

} // namespace

template <class T>
bool fitsRegisters(MatrixShape shape) {
    const Spread spread = spreadOf<T>(shape);
    return spread.threads <= RegisterTuning::mostThreads &&
           spread.sharedBytes <= roomForReflections();
}

template <class T>
void registerQr(const QrJob<T>& job) {
    const Spread spread = spreadOf<T>(job.shape);
    allowSharedBytes(factorInRegisters<T>, roomForReflections());
    factorInRegisters<<<blocksFor(job.shape.count, spread.matrices),
                        static_cast<unsigned>(spread.threads), spread.sharedBytes,
                        job.place.stream>>>(job, spread, ownSignals());
    GpuLab::checkLaunch("factorInRegisters");
}

template bool fitsRegisters<float>(MatrixShape);
template bool fitsRegisters<double>(MatrixShape);
template void registerQr(const QrJob<float>&);
template void registerQr(const QrJob<double>&);

} // namespace TensorKernels::detail
