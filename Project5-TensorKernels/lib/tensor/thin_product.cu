// Each fibre of floats times a matrix with few columns. That should take as long as reading the
// tensor, as it does for doubles, but cuBLAS's tiles of floats are made for wider matrices. Here a
// warp takes 32 fibres, and loads them straight into the registers where the tensor cores want
// them, with no shared memory and no barrier. The sums are in doubles.
//
// A product does not care in which order its rows and terms are numbered. So they are numbered to
// give each lane runs of four entries that lie side by side, whichever way the fibres run.
#include "tensor/modes.h"

#include <gpulab/detail/launch.cuh>

#include "core/tensor_core.cuh"

namespace TensorKernels::detail {
namespace {

constexpr unsigned thinWarps = 4;
constexpr unsigned thinBlocksPerMultiprocessor = 4;
constexpr unsigned runLength = 4;
constexpr unsigned warpFibres = 2 * mmaRows;
constexpr unsigned chunkDepth = runLength * mmaDepth; // The entries of a fibre in one chunk.
constexpr unsigned chunksInFlight = 2;
constexpr unsigned thinTiles = 2;
constexpr unsigned mostThinRank = thinTiles * mmaColumns;

struct FloatRun {
    float values[runLength];
};

// The tensor is read once, and should leave the cache to the matrix.
__device__ FloatRun streamRun(const float* from) {
    const float4 run = __ldcs(reinterpret_cast<const float4*>(from));
    return {run.x, run.y, run.z, run.w};
}

// `count` of its entries are in the tensor, and the others are 0.
__device__ FloatRun loadRun(const float* from, int count) {
    FloatRun run;
#pragma unroll
    for (int i = 0; i < static_cast<int>(runLength); ++i) {
        run.values[i] = i < count ? from[i] : 0;
    }
    return run;
}

// A lane's 4 x 4 entries of a chunk, which is 16 entries of each of the warp's fibres. They are
// entries 4 place to 4 place + 3, of fibres 4 quad to 4 quad + 3.
template <bool AreFibresRows>
struct FibreChunk {
    FloatRun runs[runLength];

    __device__ double at(unsigned fibre, unsigned entry) const {
        return AreFibresRows ? runs[fibre].values[entry] : runs[entry].values[fibre];
    }

    // The runs are `pitch` apart.
    __device__ void loadWhole(const float* first, std::size_t pitch) {
#pragma unroll
        for (unsigned i = 0; i < runLength; ++i) {
            runs[i] = streamRun(first + i * pitch);
        }
    }

    // For runs that are not aligned, or may pass the last of the fibres or of their entries.
    __device__ void loadGuarded(const float* first, std::size_t pitch, int fibres, int entries) {
        const int runCount = AreFibresRows ? fibres : entries;
        const int length = AreFibresRows ? entries : fibres;
#pragma unroll
        for (int i = 0; i < static_cast<int>(runLength); ++i) {
            runs[i] = loadRun(first + i * pitch, i < runCount ? length : 0);
        }
    }
};

// The matrix in doubles, padded with zeros, in the order that the warps load it: for each entry of
// a run in each chunk, a lane's entries of its two columns.
__global__ void arrangeMatrix(ModeProduct<float> product, double2* arranged) {
    const std::size_t row =
        std::size_t{blockIdx.x} * chunkDepth + runLength * placeInQuad() + warpIndex();
    const auto entry = [&](unsigned column) -> double {
        const bool isInside = row < product.view.size && column < product.rank;
        return isInside ? product.matrix[row * product.rank + column] : 0;
    };
    arranged[globalThread()] = {entry(quadIndex()), entry(mmaColumns + quadIndex())};
}

// A lane's sums: for each half of its fibres and each 8 columns, a tile of tensor_core.cuh.
struct ThinSums {
    double tiles[2][thinTiles][4]{};

    template <class Chunk>
    __device__ void add(const Chunk& chunk, const double2* matrix) {
#pragma unroll
        for (unsigned entry = 0; entry < runLength; ++entry) {
            const double2 columns = __ldg(matrix + entry * warpLanes);
#pragma unroll
            for (unsigned half = 0; half < 2; ++half) {
                const double upper = chunk.at(2 * half, entry);
                const double lower = chunk.at(2 * half + 1, entry);
                multiplyAdd(tiles[half][0], upper, lower, columns.x);
                multiplyAdd(tiles[half][1], upper, lower, columns.y);
            }
        }
    }

    // Calls visit(which of the lane's fibres, column, sum).
    template <class Visit>
    __device__ void forEach(Visit visit) const {
#pragma unroll
        for (unsigned fibre = 0; fibre < runLength; ++fibre) {
#pragma unroll
            for (unsigned i = 0; i < 2 * thinTiles; ++i) {
                visit(fibre, i / 2 * mmaColumns + 2 * placeInQuad() + i % 2,
                      tiles[fibre / 2][i / 2][fibre % 2 * 2 + i % 2]);
            }
        }
    }
};

// The tensor as slices, whose fibres are either all rows or all columns.
struct FibreSlices {
    std::size_t count;
    std::size_t fibres; // In each.
    std::size_t pitch;  // From one row to the next.
    unsigned warpsInEach;
    bool isAligned; // Every run starts on 16 bytes.
};

template <bool AreFibresRows>
__global__ void __launch_bounds__(thinWarps* warpLanes, thinBlocksPerMultiprocessor)
    multiplyThin(ModeProduct<float> product, FibreSlices slices, const double2* matrix) {
    const std::size_t warp = globalThread() / warpLanes;
    const std::size_t slice = warp / slices.warpsInEach;
    if (slice >= slices.count) {
        return;
    }
    const std::size_t warpFibre = warp % slices.warpsInEach * warpFibres;
    const std::size_t fibre = warpFibre + runLength * quadIndex();
    const auto ownFibres = static_cast<int>(slices.fibres - fibre);
    const auto size = static_cast<int>(product.view.size);
    const std::size_t fibreStep = AreFibresRows ? slices.pitch : 1;
    const std::size_t entryStep = AreFibresRows ? 1 : slices.pitch;
    const int ownEntry = static_cast<int>(runLength * placeInQuad());
    const float* x =
        product.x + slice * slices.fibres * size + fibre * fibreStep + ownEntry * entryStep;
    const bool isWhole = slices.isAligned && warpFibre + warpFibres <= slices.fibres;
    matrix += laneIndex();

    ThinSums sums;
    constexpr int stride = chunksInFlight * chunkDepth;
    for (int left = size; left > 0; left -= stride) {
        FibreChunk<AreFibresRows> chunks[chunksInFlight];
        if (isWhole && left >= stride) {
#pragma unroll
            for (unsigned k = 0; k < chunksInFlight; ++k) {
                chunks[k].loadWhole(x + k * chunkDepth * entryStep, slices.pitch);
            }
        } else {
#pragma unroll
            for (unsigned k = 0; k < chunksInFlight; ++k) {
                chunks[k].loadGuarded(x + k * chunkDepth * entryStep, slices.pitch, ownFibres,
                                      left - static_cast<int>(k * chunkDepth) - ownEntry);
            }
        }
#pragma unroll
        for (unsigned k = 0; k < chunksInFlight; ++k, matrix += runLength * warpLanes) {
            sums.add(chunks[k], matrix);
        }
        x += stride * entryStep;
    }

    const bool isRankLast = AreFibresRows || product.movesLast;
    float* const out = product.out + slice * slices.fibres * product.rank;
    sums.forEach([&](unsigned i, unsigned column, double sum) {
        if (static_cast<int>(i) < ownFibres && column < product.rank) {
            out[isRankLast ? (fibre + i) * product.rank + column
                           : column * slices.fibres + fibre + i] = static_cast<float>(sum);
        }
    });
}

} // namespace

bool suitsThinProduct(const ModeProduct<float>& product) {
    const ModeView view = product.view;
    const bool fillsWarps = view.size >= chunkDepth && (view.after == 1 || view.after >= mmaRows);
    const bool fillsGpu = view.fibres() >= 2 * warpFibres * GpuLab::gpuInfo().multiprocessors;
    return product.rank <= mostThinRank && fillsWarps && fillsGpu &&
           currentCard()->hasFastDoubles();
}

void multiplyByThinMatrix(const ModeProduct<float>& product, GpuLab::Stream stream) {
    const ModeView view = product.view;
    const unsigned chunks = blocksFor(view.size, chunksInFlight * chunkDepth) * chunksInFlight;
    const DeviceScratch<double2> matrix(std::size_t{chunks} * runLength * warpLanes, stream);
    arrangeMatrix<<<chunks, runLength * warpLanes, 0, stream>>>(product, matrix.data());
    GpuLab::checkLaunch("arrangeMatrix");

    const bool areRows = view.after == 1;
    const std::size_t fibres = areRows ? view.before : view.after;
    const std::size_t pitch = areRows ? view.size : view.after;
    const FibreSlices slices{
        areRows ? 1 : view.before, fibres, pitch, blocksFor(fibres, warpFibres),
        (reinterpret_cast<std::uintptr_t>(product.x) | pitch * sizeof(float)) % 16 == 0};
    const auto kernel = areRows ? multiplyThin<true> : multiplyThin<false>;
    kernel<<<blocksFor(slices.count * slices.warpsInEach, thinWarps), thinWarps * warpLanes, 0,
             stream>>>(product, slices, matrix.data());
    GpuLab::checkLaunch("multiplyThin");
}

} // namespace TensorKernels::detail
