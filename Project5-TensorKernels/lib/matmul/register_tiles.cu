// Shared tiles read two values for each multiply-add. Here each thread keeps a patch of C in
// registers: for floats, 16 values of A and 8 of B feed 128 multiply-adds. Nothing waits for memory
// either. While one term of the sum is multiplied, the next is read from shared memory, and the
// next slab of terms is on its way from global memory.
#include "matmul/slab.cuh"
#include "matmul/tile.cuh"

namespace TensorKernels::detail {
namespace {

template <class T>
using RegisterTile = TileShape<RegisterTileTuning<T>>;

template <class T>
struct Slabs {
    Slab<T, RegisterTile<T>::rows, RegisterTile<T>::slabDepth> ofA;
    Slab<T, RegisterTile<T>::columns, RegisterTile<T>::slabDepth> ofB;
};

// A warp's lanes stand 4 x 8. Their patches are interleaved a packet at a time, so that the lanes
// read neighbouring packets, in different banks.
template <class T>
class RegisterPatch {
    using Tile = RegisterTile<T>;
    static constexpr int lanesDown = 4;
    static constexpr int lanesAcross = 8;
    static constexpr int width = packetSize<T>;

public:
    static constexpr int rows = Tile::warpRows / lanesDown;
    static constexpr int columns = Tile::warpColumns / lanesAcross;

    __device__ static int rowOf(int i) {
        return (i / width * lanesDown + laneIndex() / lanesAcross) * width + i % width;
    }
    __device__ static int columnOf(int j) {
        return (j / width * lanesAcross + laneIndex() % lanesAcross) * width + j % width;
    }

    // What the patch needs of A and of B for one term of the sum.
    struct Factors {
        alignas(16) T a[rows];
        alignas(16) T b[columns];

        __device__ void read(const Slabs<T>& slabs, int term) {
#pragma unroll
            for (int i = 0; i < rows; i += width) {
                copyPacket(&slabs.ofA.at[term][Tile::warpTop() + rowOf(i)], a + i);
            }
#pragma unroll
            for (int j = 0; j < columns; j += width) {
                copyPacket(&slabs.ofB.at[term][Tile::warpLeft() + columnOf(j)], b + j);
            }
        }
    };

    // To and fro, so that each multiply-add shares a register with the one before.
    __device__ void add(const Factors& factors) {
#pragma unroll
        for (int i = 0; i < rows; ++i) {
#pragma unroll
            for (int turn = 0; turn < columns; ++turn) {
                const int j = i % 2 == 0 ? turn : columns - 1 - turn;
                sums_[i][j] += factors.a[i] * factors.b[j];
            }
        }
    }

    __device__ T sum(int i, int j) const { return sums_[i][j]; }

private:
    alignas(16) T sums_[rows][columns] = {};
};

// Two pairs of slabs take turns in shared memory: the block reads one while it fills the other.
template <class T, bool TransposeA, bool TransposeB>
class DoubleBuffer {
    using Tile = RegisterTile<T>;

public:
    __device__ DoubleBuffer(const MatmulJob<T>& job, TileCorner corner, Slabs<T>* twoPairs)
        : fromA_(job.a, job.pitchOfA(), corner.top, static_cast<int>(job.shape.m)),
          fromB_(job.b, job.pitchOfB(), corner.left, static_cast<int>(job.shape.n)),
          pairs_(twoPairs) {}

    __device__ void fetchNext(int termsLeft) {
        fromA_.fetch(termsLeft);
        fromB_.fetch(termsLeft);
    }

    __device__ void turnToNext() {
        turn_ ^= 1;
        fromA_.store(pairs_[turn_].ofA);
        fromB_.store(pairs_[turn_].ofB);
        __syncthreads();
    }

    __device__ const Slabs<T>& current() const { return pairs_[turn_]; }

private:
    SlabLoader<T, Tile::rows, Tile::slabDepth, Tile::threads, !TransposeA> fromA_;
    SlabLoader<T, Tile::columns, Tile::slabDepth, Tile::threads, TransposeB> fromB_;
    Slabs<T>* pairs_;
    int turn_ = 1;
};

template <class T, bool TransposeA, bool TransposeB>
__global__ void __launch_bounds__(RegisterTile<T>::threads, RegisterTile<T>::blocksPerSm)
    multiplyInRegisters(MatmulJob<T> job, unsigned tilesAcross) {
    using Tile = RegisterTile<T>;
    __shared__ Slabs<T> twoPairs[2];
    const TileCorner corner{static_cast<int>(blockIdx.x / tilesAcross * Tile::rows),
                            static_cast<int>(blockIdx.x % tilesAcross * Tile::columns)};
    DoubleBuffer<T, TransposeA, TransposeB> slabs(job, corner, twoPairs);
    RegisterPatch<T> patch;
    typename RegisterPatch<T>::Factors factors[2];

    int termsLeft = static_cast<int>(job.shape.k);
    slabs.fetchNext(termsLeft);
    slabs.turnToNext();
    factors[0].read(slabs.current(), 0);
    while (termsLeft > 0) {
        termsLeft -= Tile::slabDepth;
        slabs.fetchNext(termsLeft);
#pragma unroll
        for (int term = 0; term < Tile::slabDepth; ++term) {
            const int next = (term + 1) % Tile::slabDepth;
            if (next == 0) {
                slabs.turnToNext();
            }
            factors[next % 2].read(slabs.current(), next);
            patch.add(factors[term % 2]);
        }
    }
    writePatch<Tile>(patch, corner, job.shape, job.c);
}

} // namespace

template <class T>
void registerTilesMatmul(const MatmulJob<T>& job) {
    using Tile = RegisterTile<T>;
    const ProductShape shape = job.shape;
    const auto kernel = shape.transposeA
                            ? (shape.transposeB ? multiplyInRegisters<T, true, true>
                                                : multiplyInRegisters<T, true, false>)
                            : (shape.transposeB ? multiplyInRegisters<T, false, true>
                                                : multiplyInRegisters<T, false, false>);
    kernel<<<Tile::tilesIn(shape), Tile::threads, 0, job.place.stream>>>(
        job, blocksFor(shape.n, Tile::columns));
    GpuLab::checkLaunch("multiplyInRegisters");
}

template void registerTilesMatmul(const MatmulJob<float>&);
template void registerTilesMatmul(const MatmulJob<double>&);

} // namespace TensorKernels::detail
