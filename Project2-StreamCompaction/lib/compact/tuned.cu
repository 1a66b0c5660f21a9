// Single-pass compaction. The work-efficient one writes flags and places to global memory and reads
// them back. Here they never leave the chip: a warp packs its kept elements together in shared
// memory, learns from the single-pass scan's look-back how many were kept before them, and writes
// them out as one run. The input is read once, and only kept elements are written.
#include "compact/rungs.h"
#include "tile/look_back.cuh"
#include "tile/packed.cuh"
#include "tile/shared_tile.cuh"

namespace StreamCompaction::detail {
namespace {

template <class Bits>
__device__ unsigned countKept(const Packet<Bits>& vector, Bits significant) {
    unsigned count = 0;
#pragma unroll
    for (const Bits item : vector.item) {
        count += (item & significant) != 0;
    }
    return count;
}

// Moves the warp's kept elements to the front of its part of the tile, and returns their number.
template <class Bits>
__device__ unsigned packToFront(const WarpTile<Bits>& tile, Bits significant) {
    // A row keeps at most 128, which fits a byte, so one warp scan counts for four rows at once.
    constexpr unsigned batch = 4;
    using RowCounts = Packed<8, batch>;
    static_assert(tileRows % batch == 0);
    unsigned kept = 0;
#pragma unroll
    for (unsigned first = 0; first < tileRows; first += batch) {
        Packet<Bits> rows[batch];
        RowCounts counts;
#pragma unroll
        for (unsigned r = 0; r < batch; ++r) {
            rows[r] = tile.row(first + r);
            counts.set(r, countKept(rows[r], significant));
        }
        const unsigned throughLane = warpInclusiveSum(counts.words[0]);
        const RowCounts belowLane{{throughLane - counts.words[0]}};
        const RowCounts totals{{fromLastLane(throughLane)}};
        __syncwarp(); // Every lane has read these rows before any lane overwrites them.
#pragma unroll
        for (unsigned r = 0; r < batch; ++r) {
            unsigned place = kept + belowLane[r];
#pragma unroll
            for (const Bits item : rows[r].item) {
                if ((item & significant) != 0) {
                    tile[place++] = item;
                }
            }
            kept += totals[r];
        }
    }
    return kept;
}

// Starts at the 128-byte boundary below `out`, so that each store of the warp fills a cache line.
template <class Bits>
__device__ void storePacked(const WarpTile<Bits>& tile, unsigned kept, Bits* out) {
    const auto skew = static_cast<int>(reinterpret_cast<std::uintptr_t>(out) % 128 / sizeof(Bits));
#pragma unroll 4
    for (int i = static_cast<int>(laneIndex()) - skew; i < static_cast<int>(kept); i += warpLanes) {
        if (i >= 0) {
            out[i] = tile[i];
        }
    }
}

// Safe in place: a tile writes only over tiles that have published, and so have been read.
template <class Bits>
__global__ void __launch_bounds__(tileThreads)
    compactTiles(const Bits* in, Bits* out, std::size_t size, Bits significant,
                 std::uint64_t* count, SumBoard<std::uint64_t> board) {
    const WarpTile<Bits> tile(size);
    tile.load(in);

    const unsigned kept = packToFront(tile, significant);
    const std::uint64_t before = sumBeforeWarp<tileThreads>(std::uint64_t{kept}, board);
    storePacked(tile, kept, out + before);

    if (globalThread() == gridThreads() - 1) {
        *count = before + kept;
    }
}

} // namespace

template <class Bits>
void compactOnGpu(const Bits* in, Bits* out, std::size_t size, Bits significant,
                  std::uint64_t* count, Stream stream) {
    using Board = SumBoard<std::uint64_t>;
    const unsigned tiles = size == 0 ? 1 : blocksFor(size, WarpTile<Bits>::blockItems);
    const ScratchLease lease(Board::bytesFor(tiles), stream, ScratchLease::Kind::Tagged);
    compactTiles<<<tiles, tileThreads, tileBytes, stream>>>(in, out, size, significant, count,
                                                            Board(lease));
    GpuLab::checkLaunch("compactTiles");
}

template void compactOnGpu(const std::uint32_t*, std::uint32_t*, std::size_t, std::uint32_t,
                           std::uint64_t*, Stream);
template void compactOnGpu(const std::uint64_t*, std::uint64_t*, std::size_t, std::uint64_t,
                           std::uint64_t*, Stream);

void tunedCompact(const GpuJob& job) {
    compactOnGpu(asUnsigned(job.in), asUnsigned(job.out), job.size, ~0U, job.count, job.stream);
}

} // namespace StreamCompaction::detail
