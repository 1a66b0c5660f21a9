// Single-pass scan. The shared-memory scan goes over the array twice, because a tile cannot finish
// before it knows the sum of the tiles to its left. Here each tile publishes its sum as soon as it
// has it, and looks back at the others', so every element is read once and written once, in one
// launch. A tile waits in shared memory, where it holds no registers, and the other blocks of its
// multiprocessor keep the memory busy meanwhile.
#include "scan/rungs.h"
#include "tile/look_back.cuh"
#include "tile/shared_tile.cuh"

namespace StreamCompaction::detail {
namespace {

template <class T>
__device__ T sumOf(Packet<T> vector) {
    T sum = vector.item[0];
#pragma unroll
    for (unsigned i = 1; i < Packet<T>::size; ++i) {
        sum += vector.item[i];
    }
    return sum;
}

// Scans one row across the warp, starting from `carry`, and adds the row's sum to `carry`.
template <class T>
__device__ Packet<T> scanRow(Packet<T> row, T& carry, bool inclusive) {
    const T throughLane = warpInclusiveSum(sumOf(row));
    // A shuffle, since subtracting the lane's own sum would round, and turn an infinity into NaN.
    const T belowLane = __shfl_up_sync(allLanes, throughLane, 1);
    T running = laneIndex() == 0 ? T{} : belowLane;
#pragma unroll
    for (T& item : row.item) {
        const T next = running + item;
        item = carry + (inclusive ? next : running);
        running = next;
    }
    carry += fromLastLane(throughLane);
    return row;
}

template <class T>
__global__ void __launch_bounds__(tileThreads)
    scanTiles(const T* in, T* out, std::size_t size, bool inclusive, SumBoard<T> board) {
    const WarpTile<T> tile(size);
    tile.load(in);

    T laneSum{};
#pragma unroll
    for (unsigned r = 0; r < tileRows; ++r) {
        laneSum += sumOf(tile.row(r));
    }
    T carry = sumBeforeWarp<tileThreads>(warpSum(laneSum), board);

    tile.store(out, [&](unsigned r) { return scanRow(tile.row(r), carry, inclusive); });
}

} // namespace

template <class T>
void scanOnGpu(const T* in, T* out, std::size_t size, ScanKind kind, Stream stream) {
    if (size == 0) {
        return;
    }
    const unsigned tiles = blocksFor(size, WarpTile<T>::blockItems);
    const ScratchLease lease(SumBoard<T>::bytesFor(tiles), stream, ScratchLease::Kind::Tagged);
    scanTiles<<<tiles, tileThreads, tileBytes, stream>>>(in, out, size, kind == ScanKind::Inclusive,
                                                         SumBoard<T>(lease));
    GpuLab::checkLaunch("scanTiles");
}

template void scanOnGpu(const std::uint32_t*, std::uint32_t*, std::size_t, ScanKind, Stream);
template void scanOnGpu(const std::uint64_t*, std::uint64_t*, std::size_t, ScanKind, Stream);
template void scanOnGpu(const float*, float*, std::size_t, ScanKind, Stream);
template void scanOnGpu(const double*, double*, std::size_t, ScanKind, Stream);

void tunedScan(const GpuJob& job) {
    scanOnGpu(asUnsigned(job.in), asUnsigned(job.out), job.size, ScanKind::Exclusive, job.stream);
}

} // namespace StreamCompaction::detail
