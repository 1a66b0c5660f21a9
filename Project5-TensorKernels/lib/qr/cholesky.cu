// The elimination of [G | I], a panel of 64 rows at a time. All that a column of the panel needs
// from others is the pivot's row within the panel's own square of G. So every block eliminates that
// square for itself, beside 64 of the other columns, and no block waits for another. One matrix
// product then takes the panel out of the rows below it.
//
//                inverse so far    new    square    rest of G
//     panel    | x x x x x x x x |   I   | G G G | G G G G G G |
//     below    | x x x x x x x x | 0 0 0 |       | G G G G G G |
#include "qr/cholesky.h"

#include <gpulab/detail/event.h>
#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

#include "core/signals.h"

namespace TensorKernels::detail {
namespace {

constexpr unsigned rowsOfWarp = 8; // Of a panel.
constexpr unsigned rowThreads = 256;

struct WarpOfLanes {
    static constexpr unsigned count = warpLanes;
    unsigned first;

    template <class T>
    __device__ static T sum(T value) {
        return warpSum(value);
    }
    template <class T>
    __device__ static T overRoot(T value) {
        return rsqrt(value);
    }
};

template <class T>
__global__ void inspectColumns(CholeskyStep<T> step, Signals* signals) {
    const std::size_t column = globalThread() / warpLanes;
    const bool needsMore =
        column < step.count * step.n &&
        step.inspectColumn(column / step.n, static_cast<unsigned>(column % step.n),
                           WarpOfLanes{laneIndex()});
    // A write to the host is slow, so a block makes one at most.
    if (__syncthreads_or(needsMore ? 1 : 0) != 0 && threadIdx.x == 0) {
        signals->unfinished = 1;
    }
}

template <class T>
__global__ void judgeRows(CholeskyStep<T> step, Signals* signals) {
    const std::size_t row = globalThread() / warpLanes;
    if (row >= step.count * step.n) {
        return;
    }
    MatrixFacts& facts = step.matrices[row / step.n];
    const unsigned long long growth =
        step.judgeRow(row / step.n, static_cast<unsigned>(row % step.n), WarpOfLanes{laneIndex()});
    if (laneIndex() == 0) {
        const unsigned long long before = atomicAdd(&facts.growth, growth);
        if (before <= step.mostGrowth() && before + growth > step.mostGrowth()) {
            facts.isUnsafe = 1;
            signals->unsafe = 1;
        }
    }
}

/// A thread's share of its block's part of a panel. The rows are dealt to the warps in turn, and
/// the columns to the lanes: first the square's, and then the others.
template <class T, unsigned Side>
class PanelShare {
public:
    __device__ PanelShare(const CholeskyStep<T>& step, unsigned top, unsigned blocksEach)
        : step_(step), matrix_(blockIdx.x / blocksEach), n_(static_cast<unsigned>(step.n)),
          top_(top), end_(min(top + Side, n_)), left_(blockIdx.x % blocksEach * Side) {}

    __device__ void load() {
        forEachEntry([&](unsigned row, unsigned column, bool isOfSquare, T& entry) {
            const bool isNew = !isOfSquare && left_ == top_;
            const bool isStored =
                row < end_ && column < n_ && (isOfSquare ? row <= column : !isNew);
            entry = isNew && row == column ? 1 : 0;
            if (isStored) {
                entry = *inWork(row, column, isOfSquare);
            }
        });
        forEachEntry([&](unsigned row, unsigned column, bool isOfSquare, T& entry) {
            entry += isOfSquare && row == column && row < end_
                         ? step_.columns[matrix_ * n_ + row].shift
                         : 0;
        });
    }

    __device__ void eliminate() {
        // Two take turns, so that one barrier for each pivot is enough.
        __shared__ T pivotRows[2][ownColumns * warpLanes];
#pragma unroll
        for (unsigned i = 0; i < ownRows; ++i) {
#pragma unroll 1
            for (unsigned warp = 0; warp < panelWarps && top_ + i * panelWarps + warp < end_;
                 ++warp) {
                if (warp == warpIndex()) {
                    finishRow(i, pivotRows[warp % 2]);
                }
                __syncthreads();
                subtract(pivotRows[warp % 2], i, warpIndex() > warp);
            }
        }
    }

    __device__ void store() {
        forEachEntry([&](unsigned row, unsigned column, bool isOfSquare, T entry) {
            if (row >= end_ || column >= n_) {
                return;
            }
            if (!isOfSquare) {
                *inWork(row, column, false) = entry;
            }
            // The block with the inverse's new columns writes the square's part of R.
            if (isOfSquare == (left_ == top_)) {
                step_.factor().row(matrix_, row)[column] = column >= row ? entry : 0;
            }
        });
    }

    /// The new columns of the inverse start as zeros in the rows below.
    __device__ void clearBelow() {
        forEachEntry([&](unsigned row, unsigned column, bool isOfSquare, T) {
            if (const unsigned below = row - top_ + left_;
                isOfSquare && left_ > top_ && below < n_) {
                step_.inverse().row(matrix_, below)[column] = 0;
            }
        });
    }

private:
    static constexpr unsigned panelWarps = Side / rowsOfWarp;
    static constexpr unsigned ownRows = rowsOfWarp;
    static constexpr unsigned ownColumns = 2 * Side / warpLanes;

    __device__ unsigned rowOf(unsigned i) const { return top_ + i * panelWarps + warpIndex(); }

    // Calls visit(row, column, whether it is of the square, entry).
    template <class Visit>
    __device__ void forEachEntry(Visit visit) {
#pragma unroll
        for (unsigned i = 0; i < ownRows; ++i) {
#pragma unroll
            for (unsigned j = 0; j < ownColumns; ++j) {
                const bool isOfSquare = j < ownColumns / 2;
                visit(rowOf(i), (isOfSquare ? top_ : left_) + j * warpLanes % Side + laneIndex(),
                      isOfSquare, entries_[i][j]);
            }
        }
    }

    __device__ T* inWork(unsigned row, unsigned column, bool isOfSquare) const {
        return (isOfSquare || left_ > top_ ? step_.gram() : step_.inverse()).row(matrix_, row) +
               column;
    }

    // The warp divides its row i by the root of the pivot, and shows it to the others.
    __device__ void finishRow(unsigned i, T* pivotRow) {
        const unsigned pivotLane = (i * panelWarps + warpIndex()) % warpLanes;
        const T overRoot =
            rsqrt(__shfl_sync(allLanes, entries_[i][i * panelWarps / warpLanes], pivotLane));
#pragma unroll
        for (unsigned j = 0; j < ownColumns; ++j) {
            entries_[i][j] *= overRoot;
            pivotRow[j * warpLanes + laneIndex()] = entries_[i][j];
        }
    }

    // From this thread's rows after the first, and from that too if it is below the pivot. G is
    // symmetric, so a row's multiplier is in the pivot's row, in the column of its own number.
    __device__ void subtract(const T* pivotRow, unsigned first, bool isFirstBelow) {
        T ofPivot[ownColumns];
#pragma unroll
        for (unsigned j = 0; j < ownColumns; ++j) {
            ofPivot[j] = pivotRow[j * warpLanes + laneIndex()];
        }
#pragma unroll
        for (unsigned i = first; i < ownRows; ++i) {
            const T multiplier = i > first || isFirstBelow ? pivotRow[rowOf(i) - top_] : 0;
#pragma unroll
            for (unsigned j = i * panelWarps / warpLanes; j < ownColumns; ++j) {
                entries_[i][j] -= multiplier * ofPivot[j];
            }
        }
    }

    T entries_[ownRows][ownColumns];
    const CholeskyStep<T>& step_;
    std::size_t matrix_;
    unsigned n_;
    unsigned top_;
    unsigned end_;
    unsigned left_; // Of the other columns. Past the panel they are G's, and else the inverse's.
};

template <class T, unsigned Side>
__global__ void __launch_bounds__(Side / rowsOfWarp * warpLanes, Side == panelRows ? 2 : 8)
    eliminatePanel(CholeskyStep<T> step, unsigned top, unsigned blocksEach) {
    PanelShare<T, Side> share(step, top, blocksEach);
    share.load();
    share.eliminate();
    share.store();
    share.clearBelow();
}

template <class T, unsigned Side>
void eliminateInPanels(const CholeskyStep<T>& step, GpuLab::Stream stream) {
    const std::size_t n = step.n;
    const unsigned blocksEach = blocksFor(n, Side);
    for (unsigned top = 0; top < n; top += Side) {
        eliminatePanel<T, Side>
            <<<static_cast<unsigned>(step.count) * blocksEach, Side / rowsOfWarp * warpLanes, 0,
               stream>>>(step, top, blocksEach);
        if (const std::size_t end = top + Side; end < n) {
            multiplyEach<T>({.a = step.factor().from(top, end),
                             .b = step.inverse().from(top, 0),
                             .c = step.inverse().from(end, 0),
                             .shape = {n - end, CholeskyStep<T>::pitchFor(n), Side, true},
                             .count = step.count,
                             .alpha = -1,
                             .beta = 1},
                            {true, stream});
        }
    }
}

} // namespace

template <class T>
bool choleskyOnGpu(const CholeskyStep<T>& step, GpuLab::Stream stream) {
    const unsigned rowBlocks = blocksFor(step.count * step.n * warpLanes, rowThreads);
    const Event inspected = makeEvent(cudaEventDisableTiming);
    inspectColumns<<<rowBlocks, rowThreads, 0, stream>>>(step, ownSignals());
    GpuLab::checkCuda(cudaEventRecord(inspected.get(), stream), "cudaEventRecord");
    if (step.n <= panelRows / 2) { // A quarter of the registers, so more matrices at a time.
        eliminateInPanels<T, panelRows / 2>(step, stream);
    } else {
        eliminateInPanels<T, panelRows>(step, stream);
    }
    judgeRows<<<rowBlocks, rowThreads, 0, stream>>>(step, ownSignals());
    GpuLab::checkLaunch("the Cholesky step");
    GpuLab::checkCuda(cudaEventSynchronize(inspected.get()), "cudaEventSynchronize");
    return std::exchange(ownSignals()->unfinished, 0) != 0;
}

template bool choleskyOnGpu(const CholeskyStep<float>&, GpuLab::Stream);
template bool choleskyOnGpu(const CholeskyStep<double>&, GpuLab::Stream);

} // namespace TensorKernels::detail
