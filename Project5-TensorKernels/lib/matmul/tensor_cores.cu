// Register tiles spend an instruction on every 32 multiply-adds. A tensor core does 512 in one: a
// warp's 16 x 4 piece of A times its 4 x 8 piece of B. On Hopper that is twice the rate for
// doubles, with no loss of digits. A slab is then used up sooner than the next can arrive, so
// several are on their way at once, copied straight into shared memory.
#include <utility>

#include "core/tensor_core.cuh"
#include "matmul/slab_copier.cuh"
#include "matmul/tile.cuh"

namespace TensorKernels::detail {
namespace {

template <class Tile>
struct SlabPair {
    CopiedSlab<Tile::rows> ofA;
    CopiedSlab<Tile::columns> ofB;
};

template <class Tile>
constexpr std::size_t sharedBytesOf = Tile::stages * sizeof(SlabPair<Tile>);

// A warp's part of the tile is a grid of 16 x 8 pieces, of each of which a lane holds 2 x 2
// entries.
template <class Tile>
class TensorPatch {
    static constexpr int piecesDown = Tile::warpRows / mmaRows;
    static constexpr int piecesAcross = Tile::warpColumns / mmaColumns;

public:
    static constexpr int rows = 2 * piecesDown;
    static constexpr int columns = 2 * piecesAcross;
    static constexpr int steps = copiedDepth / mmaDepth;

    __device__ static int rowOf(int i) { return i * (mmaRows / 2) + quadIndex(); }
    __device__ static int columnOf(int j) { return j / 2 * mmaColumns + 2 * placeInQuad() + j % 2; }

    // Any four terms can make a step. Taking every fourth keeps the lanes in different banks.
    __device__ void addStep(const SlabPair<Tile>& stage, int step) {
        const int term = step + steps * placeInQuad();
        const double* const a = &stage.ofA[term][Tile::warpTop()];
        const double* const b = &stage.ofB[term][Tile::warpLeft() + quadIndex()];
#pragma unroll
        for (int i = 0; i < piecesDown; ++i) {
#pragma unroll
            for (int j = 0; j < piecesAcross; ++j) {
                multiplyAdd(pieces_[i][j], a[rowOf(2 * i)], a[rowOf(2 * i + 1)], b[j * mmaColumns]);
            }
        }
    }

    __device__ double sum(int i, int j) const { return pieces_[i / 2][j / 2][i % 2 * 2 + j % 2]; }

private:
    double pieces_[piecesDown][piecesAcross][4] = {};
};

// A ring of stages in shared memory, each a slab of A and one of B. The block multiplies one while
// the others are being filled.
template <class Tile>
class StageRing {
public:
    __device__ StageRing(const MatmulJob<double>& job, TileCorner corner, std::size_t firstTerm,
                         int terms)
        : fromA_(job.a, job.pitchOfA(), !job.shape.transposeA, corner.top,
                 static_cast<int>(job.shape.m), firstTerm),
          fromB_(job.b, job.pitchOfB(), job.shape.transposeB, corner.left,
                 static_cast<int>(job.shape.n), firstTerm),
          termsLeft_(terms) {}

    // The filling may be spread over several calls, one for each of its parts.
    __device__ void startFillingNext(int part = 0, int parts = 1) {
        fromA_.startCopy(stage(filling_).ofA, termsLeft_, part, parts);
        fromB_.startCopy(stage(filling_).ofB, termsLeft_, part, parts);
        if (part == parts - 1) {
            __pipeline_commit();
            termsLeft_ -= copiedDepth;
            filling_ = after(filling_);
        }
    }

    // The barrier also tells that every warp is done with the stage that is filled next.
    __device__ const SlabPair<Tile>& waitForOldest() const {
        __pipeline_wait_prior(Tile::stages - 2);
        __syncthreads();
        return stage(after(filling_));
    }

    __device__ static void drain() { __pipeline_wait_prior(0); }

private:
    __device__ static SlabPair<Tile>& stage(int i) { return dynamicShared<SlabPair<Tile>>()[i]; }
    __device__ static int after(int i) { return i + 1 == Tile::stages ? 0 : i + 1; }

    SlabCopier<Tile::rows, Tile::threads> fromA_;
    SlabCopier<Tile::columns, Tile::threads> fromB_;
    int termsLeft_;
    int filling_ = 0;
};

// This block's tile. The blocks go down each column of a band, and then on to the next column.
template <class Tile>
__device__ TileCorner cornerOfTile(ProductShape shape) {
    const unsigned down = (shape.m + Tile::rows - 1) / Tile::rows;
    const unsigned across = (shape.n + Tile::columns - 1) / Tile::columns;
    const unsigned bandTop = blockIdx.x / (tensorBandTiles * across) * tensorBandTiles;
    const unsigned height = min(down - bandTop, tensorBandTiles);
    const unsigned inBand = blockIdx.x - bandTop * across;
    return {static_cast<int>((bandTop + inBand % height) * Tile::rows),
            static_cast<int>(inBand / height * Tile::columns)};
}

// Row y of the grid takes slice y of the sum, and writes matrix y of job.c.
template <class Tile>
__global__ void __launch_bounds__(Tile::threads, Tile::blocksPerSm)
    multiplyOnTensorCores(MatmulJob<double> job, std::size_t termsInSlice) {
    const ProductShape shape = job.shape;
    const TileCorner corner = cornerOfTile<Tile>(shape);
    const std::size_t firstTerm = blockIdx.y * termsInSlice;
    const int terms = static_cast<int>(min(termsInSlice, shape.k - firstTerm));
    StageRing<Tile> ring(job, corner, firstTerm, terms);
    TensorPatch<Tile> patch;

#pragma unroll 1
    for (int i = 0; i < Tile::stages - 1; ++i) {
        ring.startFillingNext();
    }
    for (int termsLeft = terms; termsLeft > 0; termsLeft -= copiedDepth) {
        const SlabPair<Tile>& stage = ring.waitForOldest();
#pragma unroll
        for (int step = 0; step < patch.steps; ++step) {
            patch.addStep(stage, step);
            ring.startFillingNext(step, patch.steps); // In the shadow of the tensor cores' work.
        }
    }
    ring.drain();
    writePatch<Tile>(patch, corner, shape, job.c + blockIdx.y * shape.m * shape.n);
}

__global__ void addSlices(const double* slices, unsigned count, std::size_t size, double* c) {
    if (const std::size_t i = globalThread(); i < size) {
        double sum = 0;
#pragma unroll 8
        for (unsigned slice = 0; slice < count; ++slice) {
            sum += slices[slice * size + i];
        }
        c[i] = sum;
    }
}

std::size_t mostSlices(ProductShape shape) {
    return std::max<std::size_t>(shape.k / leastTermsInSlice, 1);
}

template <class Tile>
double wholeTilesPerSm(ProductShape shape) {
    const std::size_t tiles = (shape.m / Tile::rows) * (shape.n / Tile::columns);
    return static_cast<double>(tiles) / GpuLab::gpuInfo().multiprocessors;
}

// Split-K: where the tiles are too few to fill the GPU, several blocks share each one's sum.
template <class Tile>
void multiplyInSlices(MatmulJob<double> job) {
    const std::size_t wantedSlices = std::clamp<std::size_t>(
        slicedBlocksPerSm * GpuLab::gpuInfo().multiprocessors / Tile::tilesIn(job.shape), 1,
        mostSlices(job.shape));
    const GpuLab::Stream stream = job.place.stream;
    const std::size_t size = job.shape.m * job.shape.n;
    const std::size_t termsInSlice =
        std::size_t{blocksFor(job.shape.k, wantedSlices * copiedDepth)} * copiedDepth;
    const unsigned slices = blocksFor(job.shape.k, termsInSlice);
    const DeviceScratch<double> partialSums(slices > 1 ? slices * size : 0, stream);
    double* const c = slices > 1 ? std::exchange(job.c, partialSums.data()) : job.c;

    constexpr std::size_t bytes = sharedBytesOf<Tile>;
    allowSharedBytes(multiplyOnTensorCores<Tile>, bytes);
    multiplyOnTensorCores<Tile>
        <<<dim3(Tile::tilesIn(job.shape), slices), Tile::threads, bytes, stream>>>(job,
                                                                                   termsInSlice);
    GpuLab::checkLaunch("multiplyOnTensorCores");
    if (slices > 1) {
        constexpr unsigned threads = 128;
        addSlices<<<blocksFor(size, threads), threads, 0, stream>>>(job.c, slices, size, c);
        GpuLab::checkLaunch("addSlices");
    }
}

} // namespace

void tensorCoresMatmul(const MatmulJob<double>& job) {
    using Large = TileShape<LargeTensorTuning>;
    using Medium = TileShape<MediumTensorTuning>;
    const GpuLab::GpuInfo& gpu = GpuLab::gpuInfo();
    if (sharedBytesOf<Large> <= gpu.sharedBytesPerBlock && job.shape.k >= Large::leastTerms &&
        wholeTilesPerSm<Large>(job.shape) >= Large::leastTilesPerSm) {
        multiplyInSlices<Large>(job);
    } else if (wholeTilesPerSm<Medium>(job.shape) * mostSlices(job.shape) >=
               Medium::leastBlocksPerSm) {
        multiplyInSlices<Medium>(job);
    } else {
        multiplyInSlices<TileShape<SmallTensorTuning>>(job);
    }
}

} // namespace TensorKernels::detail
