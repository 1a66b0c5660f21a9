// inv(H + ridge I) by Gauss-Jordan elimination, which needs no pivoting here. The matrix stays
// symmetric, and eliminating pivot p is one rule for every entry:
//
//     W[i, j] = (0 if i or j is p, and otherwise W[i, j]) - row[i] row[j] / W[p, p],
//
// where `row` is row p with -1 in the pivot's place. After the last pivot, W is minus the inverse.
//
// One block would take long over a large matrix, and many blocks cannot meet after every pivot. So
// a launch eliminates a panel of 32 pivots, with a block for each 32 x 32 tile (I, J). The block
// needs the pivots' rows only in the columns P, I and J, and works those out for itself:
//
//            P    I    J
//        P [ x ][ x ][ x ]
//        I           [ x ]
//
// Multiplying by the inverse of tile (P, P) would be less work, but loses a nearly singular H.
#include "cp/update.h"

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

namespace TensorKernels::detail {
namespace {

constexpr unsigned panelWidth = warpLanes;
constexpr unsigned pivotWarps = 8;
constexpr unsigned panelRowsInWarp = panelWidth / pivotWarps;

// A tile in the block's registers. A lane holds one column of every eighth row.
struct PanelTile {
    unsigned top;
    unsigned left;
    double values[panelRowsInWarp];

    __device__ static unsigned ownRow(unsigned k) { return k * pivotWarps + warpIndex(); }
    __device__ unsigned column() const { return left + laneIndex(); }

    // Calls visit(value, i, j) for this thread's entries within an n x n matrix.
    template <class Visit>
    __device__ void forEachOwn(unsigned n, Visit visit) {
#pragma unroll
        for (unsigned k = 0; k < panelRowsInWarp; ++k) {
            if (top + ownRow(k) < n && column() < n) {
                visit(values[k], top + ownRow(k), column());
            }
        }
    }

    // This warp's row k is the pivot's. It is scaled by 1 / sqrt(W[p, p]).
    __device__ void sharePivotRow(unsigned k, unsigned pivot, double scale, double* row) const {
        row[laneIndex()] = (column() == pivot ? -1 : values[k]) * scale;
    }

    // The scaled pivot's row, at the indices of this tile's rows and of its columns.
    __device__ void eliminate(unsigned pivot, const double* atRows, const double* atColumns) {
#pragma unroll
        for (unsigned k = 0; k < panelRowsInWarp; ++k) {
            const bool isCrossed = top + ownRow(k) == pivot || column() == pivot;
            values[k] = fma(-atRows[ownRow(k)], atColumns[laneIndex()], isCrossed ? 0 : values[k]);
        }
    }
};

// Eliminates the pivots from `first` on, in W as the last launch left it in `from`.
template <class T>
__global__ void __launch_bounds__(pivotWarps* warpLanes)
    eliminatePanel(Update<T> update, unsigned first, const double* from, double* to, double* h) {
    __shared__ double pivotRows[panelWidth][3][panelWidth];
    const unsigned n = update.rank;
    const unsigned top = blockIdx.y * panelWidth;
    const unsigned left = blockIdx.x * panelWidth;
    PanelTile pp{first, first, {}};
    PanelTile pi{first, top, {}};
    PanelTile pj{first, left, {}};
    PanelTile ij{top, left, {}};

    // Load the tiles. The first launch makes them from the Gram matrices, and writes H too.
    const auto forEachEntry = [&](auto visit) {
        pp.forEachOwn(n, visit);
        pi.forEachOwn(n, visit);
        pj.forEachOwn(n, visit);
        ij.forEachOwn(n, visit);
    };
    if (first > 0) {
        forEachEntry([&](double& value, unsigned i, unsigned j) { value = from[i * n + j]; });
    } else {
        forEachEntry([](double& value, unsigned, unsigned) { value = 1; });
        for (unsigned other = 1; other < update.modes; ++other) {
            const double* const gram = update.gramOf((update.mode + other) % update.modes);
            forEachEntry([&](double& value, unsigned i, unsigned j) { value *= gram[i * n + j]; });
        }
        ij.forEachOwn(n, [&](double value, unsigned i, unsigned j) { h[i * n + j] = value; });
        forEachEntry(
            [](double& value, unsigned i, unsigned j) { value += i == j ? ridgeOf<T> : 0; });
    }

    // For each pivot, the warp that holds its row shares that, and then all apply the rule.
#pragma unroll
    for (unsigned k = 0; k < panelRowsInWarp; ++k) {
        for (unsigned warp = 0; warp < pivotWarps && first + k * pivotWarps + warp < n; ++warp) {
            const unsigned inPanel = k * pivotWarps + warp;
            const unsigned pivot = first + inPanel;
            auto& [atP, atI, atJ] = pivotRows[inPanel];
            if (warpIndex() == warp) {
                const double diagonal = __shfl_sync(allLanes, pp.values[k], inPanel);
                const double scale = rsqrt(fmax(diagonal, ridgeOf<T> / 2));
                pp.sharePivotRow(k, pivot, scale, atP);
                pi.sharePivotRow(k, pivot, scale, atI);
                pj.sharePivotRow(k, pivot, scale, atJ);
            }
            __syncthreads();
            pp.eliminate(pivot, atP, atP);
            pi.eliminate(pivot, atP, atI);
            pj.eliminate(pivot, atP, atJ);
            ij.eliminate(pivot, atI, atJ);
        }
    }

    const double sign = first + panelWidth < n ? 1 : -1;
    ij.forEachOwn(n, [&](double value, unsigned i, unsigned j) { to[i * n + j] = sign * value; });
}

} // namespace

template <class T>
void invertOnGpu(const Update<T>& update, NormalEquations equations, GpuLab::Stream stream) {
    const unsigned panels = blocksFor(update.rank, panelWidth);
    // The launches take turns with two matrices, so that the last writes the inverse.
    double* to = panels % 2 == 1 ? equations.inverse : equations.spare;
    double* from = panels % 2 == 1 ? equations.spare : equations.inverse;
    for (unsigned panel = 0; panel < panels; ++panel, std::swap(from, to)) {
        eliminatePanel<<<dim3(panels, panels), pivotWarps * warpLanes, 0, stream>>>(
            update, panel * panelWidth, from, to, equations.h);
        GpuLab::checkLaunch("eliminatePanel");
    }
}

template void invertOnGpu(const Update<float>&, NormalEquations, GpuLab::Stream);
template void invertOnGpu(const Update<double>&, NormalEquations, GpuLab::Stream);

} // namespace TensorKernels::detail
