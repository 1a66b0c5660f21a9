// Single-pass scan. The shared-memory scan goes over the array twice, because a tile cannot finish
// before it knows the sum of the tiles to its left. Here each tile publishes its sum as soon as it
// has it, and looks back at the others', so every element is read once and written once, in one
// launch. A tile waits in shared memory, where it holds no registers, and the other blocks of its
// multiprocessor keep the memory busy meanwhile.
#pragma once

#include <stream_compaction/detail/look_back.cuh>
#include <stream_compaction/detail/shared_tile.cuh>

namespace StreamCompaction::detail {

/// Of this lane's vector of row r.
template <class T, class Add>
__device__ auto sumOfVector(const WarpTile<T>& tile, unsigned r, const Add& add) {
    const auto vector = tile.row(r);
    auto sum = Add::sumOf(vector.item[0], tile.has(r, 0));
#pragma unroll
    for (unsigned k = 1; k < WarpTile<T>::laneItems; ++k) {
        sum = add(sum, Add::sumOf(vector.item[k], tile.has(r, k)));
    }
    return sum;
}

/// Where the order is free, a lane first adds up its own vectors, and the warp shuffles just once.
template <class T, class Add>
__device__ auto sumOfPart(const WarpTile<T>& tile, const Add& add) {
    typename Add::Sum sum{};
#pragma unroll
    for (unsigned r = 0; r < WarpTile<T>::rows; ++r) {
        const auto own = sumOfVector(tile, r, add);
        sum = add(sum, Add::commutes ? own : warpTotal(own, add));
    }
    return Add::commutes ? warpTotal(sum, add) : sum;
}

/// Scans row r across the warp, starting from `carry`, and adds the row's sum to `carry`.
template <class T, class Add, class Sum>
__device__ auto scanRow(const WarpTile<T>& tile, unsigned r, Sum& carry, const Add& add,
                        bool inclusive) {
    auto vector = tile.row(r);
    const Sum throughLane = warpRunningTotal(sumOfVector(tile, r, add), add);
    // A shuffle, since subtracting the lane's own sum would round, and turn an infinity into NaN.
    const Sum belowLane = fromLaneBelow(throughLane, 1);
    Sum running = laneIndex() == 0 ? Sum{} : belowLane;
#pragma unroll
    for (unsigned k = 0; k < WarpTile<T>::laneItems; ++k) {
        const Sum next = add(running, Add::sumOf(vector.item[k], tile.has(r, k)));
        vector.item[k] = Add::itemOf(add(carry, inclusive ? next : running));
        running = next;
    }
    carry = add(carry, shuffled(throughLane, [](unsigned word) { return fromLastLane(word); }));
    return vector;
}

template <class In, class T, class Add, class Sum>
__global__ void __launch_bounds__(tileThreads)
    scanTiles(const In* in, T* out, std::size_t size, Sum first, Add add, bool inclusive,
              SumBoard<Sum> board) {
    const WarpTile<T> tile(size);
    tile.load(in);

    Sum carry = add(first, sumBeforeWarp<tileThreads>(sumOfPart(tile, add), board, add));

    tile.store(out, [&](unsigned r) { return scanRow(tile, r, carry, add, inclusive); });
}

/// Only an inclusive scan may lack `first`. `in` may equal `out`.
template <class In, class T, class Op>
void scanOnGpu(const In* in, T* out, std::size_t size, const std::optional<T>& first, const Op& op,
               ScanKind kind, Stream stream) {
    using Add = Operation<T, Op>;
    using Sum = typename Add::Sum;
    if (size == 0) {
        return;
    }
    const unsigned tiles = blocksFor(size, WarpTile<T>::blockItems);
    const ScratchLease lease(SumBoard<Sum>::bytesFor(tiles), stream, ScratchLease::Kind::Tagged);
    scanTiles<<<tiles, tileThreads, WarpTile<T>::blockBytes, stream>>>(
        in, out, size, first ? Add::sumOf(Item<T>::of(*first), true) : Sum{}, Add{op},
        kind == ScanKind::Inclusive, SumBoard<Sum>(lease));
    GpuLab::checkLaunch("scanTiles");
}

} // namespace StreamCompaction::detail
