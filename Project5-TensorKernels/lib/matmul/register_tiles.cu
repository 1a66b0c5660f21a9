// Shared tiles read two values for each multiply-add. Here each thread keeps a patch of C in
// registers: for floats, 16 values of A and 8 of B feed 128 multiply-adds. Nothing waits for memory
// either. While one step of the sum is multiplied, the next is read from shared memory, and the
// next slab of steps is on its way from global memory.
#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

#include "matmul/rungs.h"
#include "matmul/slab.cuh"

namespace TensorKernels::detail {
namespace {

// A thread's patch is Down x Across packets. They lie spread over its warp's tile, so that the
// warp's 4 x 8 lanes read neighbouring packets, in different banks.
template <class T, int Down, int Across, int WarpsDown, int WarpsAcross, int Depth, int Blocks>
struct Tiling {
    static constexpr int width = packetSize<T>;
    static constexpr int lanesDown = 4;
    static constexpr int lanesAcross = 8;
    static constexpr int patchRows = Down * width;
    static constexpr int patchColumns = Across * width;
    static constexpr int rows = WarpsDown * lanesDown * patchRows;
    static constexpr int columns = WarpsAcross * lanesAcross * patchColumns;
    static constexpr int depth = Depth;
    static constexpr int threads = WarpsDown * WarpsAcross * warpLanes;
    static constexpr int blocksPerMultiprocessor = Blocks;

    // Where row i and column j of this thread's patch lie in the block's tile.
    __device__ static int rowOf(int i) {
        return (warpIndex() / WarpsAcross * Down * lanesDown + laneIndex() / lanesAcross) * width +
               i / width * width * lanesDown + i % width;
    }
    __device__ static int columnOf(int j) {
        return (warpIndex() % WarpsAcross * Across * lanesAcross + laneIndex() % lanesAcross) *
                   width +
               j / width * width * lanesAcross + j % width;
    }
};

// The quickest on Hopper. A patch of doubles is half as many values, in as many registers.
template <class T>
using Tuned = Tiling<T, 4, sizeof(T) == 4 ? 2 : 4, 2, 2, 8, 2>;

template <class T, class Tiles>
struct Slabs {
    Slab<T, Tiles::rows, Tiles::depth> left;
    Slab<T, Tiles::columns, Tiles::depth> right;
};

// What a thread needs of A and of B for one step of the sum.
template <class T, class Tiles>
struct Step {
    alignas(16) T left[Tiles::patchRows];
    alignas(16) T right[Tiles::patchColumns];

    __device__ void read(const Slabs<T, Tiles>& slabs, int step) {
#pragma unroll
        for (int i = 0; i < Tiles::patchRows; i += Tiles::width) {
            copyPacket(&slabs.left.at[step][Tiles::rowOf(i)], left + i);
        }
#pragma unroll
        for (int j = 0; j < Tiles::patchColumns; j += Tiles::width) {
            copyPacket(&slabs.right.at[step][Tiles::columnOf(j)], right + j);
        }
    }
};

template <class T, class Tiles>
struct Patch {
    alignas(16) T sums[Tiles::patchRows][Tiles::patchColumns] = {};

    // To and fro, so that each multiply-add shares a register with the one before.
    __device__ void add(const Step<T, Tiles>& step) {
#pragma unroll
        for (int i = 0; i < Tiles::patchRows; ++i) {
#pragma unroll
            for (int turn = 0; turn < Tiles::patchColumns; ++turn) {
                const int j = i % 2 == 0 ? turn : Tiles::patchColumns - 1 - turn;
                sums[i][j] += step.left[i] * step.right[j];
            }
        }
    }

    __device__ void write(const MatmulJob<T>& job, std::size_t top, std::size_t left) const {
#pragma unroll
        for (int i = 0; i < Tiles::patchRows; ++i) {
#pragma unroll
            for (int j = 0; j < Tiles::patchColumns; ++j) {
                const std::size_t row = top + Tiles::rowOf(i);
                const std::size_t column = left + Tiles::columnOf(j);
                if (row < job.shape.m && column < job.shape.n) {
                    job.c[row * job.shape.n + column] = sums[i][j];
                }
            }
        }
    }
};

template <class T, class Tiles, bool TransposeA, bool TransposeB>
__global__ void __launch_bounds__(Tiles::threads, Tiles::blocksPerMultiprocessor)
    multiplyInRegisters(MatmulJob<T> job, unsigned tilesAcross) {
    constexpr int depth = Tiles::depth;
    __shared__ Slabs<T, Tiles> slabs[2];
    const int top = blockIdx.x / tilesAcross * Tiles::rows;
    const int left = blockIdx.x % tilesAcross * Tiles::columns;
    SlabLoader<T, Tiles::rows, depth, Tiles::threads, !TransposeA> fromA(
        job.a, job.pitchOfA(), top, static_cast<int>(job.shape.m));
    SlabLoader<T, Tiles::columns, depth, Tiles::threads, TransposeB> fromB(
        job.b, job.pitchOfB(), left, static_cast<int>(job.shape.n));

    int depthLeft = static_cast<int>(job.shape.k);
    int current = 1;
    const auto fetchSlabs = [&] {
        fromA.fetch(depthLeft);
        fromB.fetch(depthLeft);
    };
    const auto turnToFetchedSlabs = [&] {
        current ^= 1;
        fromA.store(slabs[current].left);
        fromB.store(slabs[current].right);
        __syncthreads();
    };

    Patch<T, Tiles> patch;
    Step<T, Tiles> steps[2];
    fetchSlabs();
    turnToFetchedSlabs();
    steps[0].read(slabs[current], 0);
    while (depthLeft > 0) {
        depthLeft -= depth;
        fetchSlabs();
#pragma unroll
        for (int step = 0; step < depth; ++step) {
            if (step == depth - 1) {
                turnToFetchedSlabs();
            }
            steps[(step + 1) % 2].read(slabs[current], (step + 1) % depth);
            patch.add(steps[step % 2]);
        }
    }
    patch.write(job, top, left);
}

template <class T, class Tiles, bool TransposeA, bool TransposeB>
void launchTiles(const MatmulJob<T>& job) {
    const unsigned across = blocksFor(job.shape.n, Tiles::columns);
    const unsigned blocks = blocksFor(job.shape.m, Tiles::rows) * across;
    multiplyInRegisters<T, Tiles, TransposeA, TransposeB>
        <<<blocks, Tiles::threads, 0, job.place.stream>>>(job, across);
    GpuLab::checkLaunch("multiplyInRegisters");
}

} // namespace

template <class T>
void registerTilesMatmul(const MatmulJob<T>& job) {
    if (job.shape.transposeA) {
        job.shape.transposeB ? launchTiles<T, Tuned<T>, true, true>(job)
                             : launchTiles<T, Tuned<T>, true, false>(job);
    } else {
        job.shape.transposeB ? launchTiles<T, Tuned<T>, false, true>(job)
                             : launchTiles<T, Tuned<T>, false, false>(job);
    }
}

template void registerTilesMatmul(const MatmulJob<float>&);
template void registerTilesMatmul(const MatmulJob<double>&);

} // namespace TensorKernels::detail
