// Comparing a tensor with a model of low rank. Writing the model out and reading it back takes
// twice as long as reading the tensor. Here the tensor cores multiply out a patch of the model
// while the tensor's entries for that patch are on their way, so the tensor is all that is read.
//
// The model is left times the transpose of right. A block keeps 128 rows of right in shared memory,
// and so serves a panel of 128 columns. A warp keeps 16 rows of left in registers, and crosses the
// panel in patches. It computes each patch transposed, so that its lanes read along a row.
#include "tensor/compare.h"

#include <climits>
#include <numeric>

#include <gpulab/detail/launch.cuh>

#include "core/tensor_core.cuh"
#include "tensor/block_sum.cuh"

namespace TensorKernels::detail {
namespace {

constexpr unsigned patchWarps = 8;
constexpr unsigned patchBlocksPerMultiprocessor = 2;
constexpr unsigned patchWaves = 4;
constexpr unsigned patchRows = 2 * mmaColumns;
constexpr unsigned patchColumns = 2 * mmaRows;
constexpr unsigned panelColumns = 4 * patchColumns;
constexpr unsigned mostPatchSteps = 8; // Each takes four of the model's components.

// Padded with zeros. Entry [step][16 columns][lane] is what that lane holds of A.
struct RightPanel {
    double2 entries[mostPatchSteps][panelColumns / mmaRows][warpLanes];

    template <class T>
    __device__ void load(const MatrixModel<T>& model, std::size_t firstColumn) {
        static_assert(patchWarps == panelColumns / mmaRows);
        const unsigned rank = model.left.rank;
        const std::size_t upper = firstColumn + warpIndex() * mmaRows + quadIndex();
#pragma unroll
        for (unsigned step = 0; step < mostPatchSteps; ++step) {
            const unsigned r = step * mmaDepth + placeInQuad();
            const auto entry = [&](std::size_t column) -> double {
                return r < rank && column < model.columns ? model.right[column * rank + r] : 0;
            };
            entries[step][warpIndex()][laneIndex()] = {entry(upper), entry(upper + mmaRows / 2)};
        }
    }
};

// Padded with zeros. Entry [8 rows][step] is what this lane holds of B.
struct LeftRows {
    double entries[2][mostPatchSteps];

    template <class T>
    __device__ LeftRows(const KhatriRao<T>& left, unsigned top) {
#pragma unroll
        for (unsigned half = 0; half < 2; ++half) {
            const unsigned row = top + half * mmaColumns + quadIndex();
#pragma unroll
            for (unsigned step = 0; step < mostPatchSteps; ++step) {
                entries[half][step] = row < left.rows && componentOf(step) < left.rank ? 1 : 0;
            }
            unsigned rest = row < left.rows ? row : 0;
            for (unsigned m = left.count; m-- > 0; rest /= left.sizes[m]) {
                const T* const factor =
                    left.matrices[m] + std::size_t{rest % left.sizes[m]} * left.rank;
#pragma unroll
                for (unsigned step = 0; step < mostPatchSteps; ++step) {
                    entries[half][step] *=
                        componentOf(step) < left.rank ? factor[componentOf(step)] : 0;
                }
            }
        }
    }

    __device__ static unsigned componentOf(unsigned step) {
        return step * mmaDepth + placeInQuad();
    }
};

// A lane's 16 entries of a patch, as 2 x 2 tiles of tensor_core.cuh.
template <class T>
struct Patch {
    T tiles[2][2][4]{};

    // Calls visit(entry's index, row, column). The place is counted from the lane's first entry.
    template <class Visit>
    __device__ static void forEach(Visit visit) {
#pragma unroll
        for (unsigned i = 0; i < 16; ++i) {
            visit(i, i / 8 * mmaColumns + i % 2, i / 2 % 4 * (mmaRows / 2));
        }
    }

    __device__ T& operator[](unsigned i) { return tiles[i / 8][i / 4 % 2][i % 4]; }
};

__device__ Patch<double> multiplyPatch(const LeftRows& left, const RightPanel& right,
                                       unsigned column, unsigned rank) {
    Patch<double> patch;
#pragma unroll
    for (unsigned step = 0; step < mostPatchSteps; ++step) {
        if (step * mmaDepth < rank) {
#pragma unroll
            for (unsigned across = 0; across < 2; ++across) {
                const double2 a = right.entries[step][column / mmaRows + across][laneIndex()];
                multiplyAdd(patch.tiles[0][across], a.x, a.y, left.entries[0][step]);
                multiplyAdd(patch.tiles[1][across], a.x, a.y, left.entries[1][step]);
            }
        }
    }
    return patch;
}

// Memory is written in sectors of 32 bytes, and writing a part of one costs a read too. So a lane
// writes its entry if any entry of about the same sector is missing. Those are the entries of the
// lanes in the same place of the neighbouring quads. The whole warp calls this.
template <class T>
__device__ bool hasGapInSector(bool isMissing) {
    constexpr unsigned placeZeroOfEachQuad = 0x11111111;
    constexpr unsigned lanesOfSector = 4 * 32 / sizeof(T);
    const unsigned firstLane = laneIndex() / lanesOfSector * lanesOfSector + placeInQuad();
    const unsigned lanes = placeZeroOfEachQuad >> (warpLanes - lanesOfSector) << firstLane;
    return (__ballot_sync(allLanes, isMissing) & lanes) != 0;
}

template <class T>
__global__ void __launch_bounds__(patchWarps* warpLanes, patchBlocksPerMultiprocessor)
    comparePatches(const T* x, const __grid_constant__ MatrixModel<T> model, T* filled,
                   double* squaresOfBlocks) {
    __shared__ RightPanel right;
    __shared__ double ofWarps[warpLanes];
    const std::size_t firstColumn = std::size_t{blockIdx.x} * panelColumns;
    const auto width =
        static_cast<int>(min(std::size_t{panelColumns}, model.columns - firstColumn));
    right.load(model, firstColumn);
    __syncthreads();

    double squares = 0;
    for (unsigned top = (blockIdx.y * patchWarps + warpIndex()) * patchRows; top < model.left.rows;
         top += gridDim.y * patchWarps * patchRows) {
        const LeftRows left(model.left, top);
        const unsigned ownRow = top + 2 * placeInQuad();
        const auto rowsLeft = static_cast<int>(model.left.rows - ownRow);
#pragma unroll 1
        for (int column = 0; column < width; column += patchColumns) {
            const int columnsLeft = width - column - static_cast<int>(quadIndex());
            const std::size_t first = ownRow * model.columns + firstColumn + column + quadIndex();
            Patch<T> entries;
            Patch<T>::forEach([&](unsigned i, int down, int across) {
                if (down < rowsLeft && across < columnsLeft) {
                    entries[i] = x[first + down * model.columns + across];
                }
            });
            Patch<double> guesses = multiplyPatch(left, right, column, model.left.rank);
            Patch<T>::forEach([&](unsigned i, int down, int across) {
                const bool isMissing = isnan(entries[i]);
                const double difference = isMissing ? 0 : entries[i] - guesses[i];
                squares += difference * difference;
                if (filled != nullptr && hasGapInSector<T>(isMissing) && down < rowsLeft &&
                    across < columnsLeft) {
                    filled[first + down * model.columns + across] =
                        isMissing ? static_cast<T>(guesses[i]) : entries[i];
                }
            });
        }
    }
    squares = sumOverBlock(squares, ofWarps);
    if (threadIdx.x == 0) {
        squaresOfBlocks[blockIdx.y * gridDim.x + blockIdx.x] = squares;
    }
}

} // namespace

template <class T>
bool suitsRegisters(const MatrixModel<T>& model) {
    return model.left.rank <= mostPatchSteps * mmaDepth && model.left.weights == nullptr &&
           model.left.rows <= INT_MAX && model.columns >= mmaRows &&
           currentCard()->hasFastDoubles();
}

template <class T>
double compareInRegisters(const T* x, const MatrixModel<T>& model, T* filled,
                          GpuLab::Stream stream) {
    const unsigned panels = blocksFor(model.columns, panelColumns);
    const unsigned enough =
        patchWaves * patchBlocksPerMultiprocessor * GpuLab::gpuInfo().multiprocessors;
    const dim3 blocks(panels, std::clamp(enough / panels, 1U,
                                         blocksFor(model.left.rows, patchWarps * patchRows)));
    const DeviceScratch<double> squares(std::size_t{blocks.x} * blocks.y, stream);
    comparePatches<<<blocks, patchWarps * warpLanes, 0, stream>>>(x, model, filled, squares.data());
    GpuLab::checkLaunch("comparePatches");
    const std::vector<double> parts = GpuLab::toHost(squares.span(), stream);
    return std::accumulate(parts.begin(), parts.end(), 0.0);
}

template bool suitsRegisters(const MatrixModel<float>&);
template bool suitsRegisters(const MatrixModel<double>&);
template double compareInRegisters(const float*, const MatrixModel<float>&, float*, GpuLab::Stream);
template double compareInRegisters(const double*, const MatrixModel<double>&, double*,
                                   GpuLab::Stream);

} // namespace TensorKernels::detail
