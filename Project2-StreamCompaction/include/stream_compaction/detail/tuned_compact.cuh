// Single-pass compaction. The work-efficient one writes flags and places to global memory and reads
// them back. Here they never leave the chip: a warp packs its kept elements together in shared
// memory, learns from the single-pass scan's look-back how many were kept before them, and writes
// them out as one run. The input is read once, and only kept elements are written.
//
// A partition packs the rest behind them, as a second run. That one's place depends on how many are
// kept in all, so a first kernel counts them. In place, the runs would overwrite tiles that have
// not been read: there they go to scratch, and a last kernel brings them back.
#pragma once

#include <gpulab/transfer.h>
#include <stream_compaction/detail/look_back.cuh>
#include <stream_compaction/detail/packed.cuh>
#include <stream_compaction/detail/shared_tile.cuh>

namespace StreamCompaction::detail {

template <class Predicate>
struct Satisfies {
    Predicate predicate;

    template <class T>
    __device__ bool operator()(const T& element, std::size_t) const {
        Predicate own = predicate; // Its call need not be const.
        return static_cast<bool>(own(element));
    }
};

/// Moves the warp's kept elements to the front of its part of the tile, and returns their number.
template <Rest TheRest, bool IsFull, class T, class Keep>
__device__ unsigned packToFront(const WarpTile<T>& tile, const Keep& keep) {
    using Tile = WarpTile<T>;
    // A row keeps at most 128, which fits a byte, so one warp scan counts for four rows at once.
    // The rest goes where later rows are, so a partition first takes them all into registers.
    constexpr unsigned batch = TheRest == Rest::Dropped && Tile::rows % 4 == 0 ? 4 : Tile::rows;
    using RowCounts = Packed<8, batch>;
    unsigned kept = 0;
#pragma unroll
    for (unsigned first = 0; first < Tile::rows; first += batch) {
        // Judge and count.
        typename Tile::Vector rows[batch];
        bool isKept[batch][Tile::laneItems];
        RowCounts counts;
#pragma unroll
        for (unsigned r = 0; r < batch; ++r) {
            rows[r] = tile.row(first + r);
            unsigned count = 0;
#pragma unroll
            for (unsigned k = 0; k < Tile::laneItems; ++k) {
                isKept[r][k] =
                    (IsFull || tile.has(first + r, k)) &&
                    keep(rows[r].item[k].value(), tile.begin() + Tile::indexOf(first + r, k));
                count += isKept[r][k];
            }
            counts.set(r, count);
        }

        // Scan the counts.
        RowCounts belowLane;
        RowCounts totals;
#pragma unroll
        for (unsigned w = 0; w < RowCounts::wordCount; ++w) {
            const unsigned throughLane = warpInclusiveSum(counts.words[w]);
            belowLane.words[w] = throughLane - counts.words[w];
            totals.words[w] = fromLastLane(throughLane);
        }
        __syncwarp(); // Every lane has read these rows before any lane overwrites them.

        // Move.
#pragma unroll
        for (unsigned r = 0; r < batch; ++r) {
            unsigned place = kept + belowLane[r];
#pragma unroll
            for (unsigned k = 0; k < Tile::laneItems; ++k) {
                if (isKept[r][k]) {
                    tile[place++] = rows[r].item[k];
                } else if (TheRest == Rest::Appended && (IsFull || tile.has(r, k))) {
                    tile[totals.sum() + Tile::indexOf(r, k) - place] = rows[r].item[k];
                }
            }
            kept += totals[r];
        }
    }
    return kept;
}

/// If `rest` is `out`, `count` is known already. Safe in place: a tile writes only over tiles that
/// have published, and so have been read.
template <Rest TheRest, class T, class Keep>
__global__ void __launch_bounds__(tileThreads)
    compactTiles(const T* in, T* out, T* rest, std::size_t size, Keep keep, std::uint64_t* count,
                 SumBoard<std::uint64_t> board) {
    const WarpTile<T> tile(size);
    tile.load(in);

    const unsigned kept = tile.isFull() ? packToFront<TheRest, true>(tile, keep)
                                        : packToFront<TheRest, false>(tile, keep);
    const std::uint64_t before =
        sumBeforeWarp<tileThreads>(std::uint64_t{kept}, board, Operation<std::uint64_t, Plus>{});
    tile.storeRun(0, kept, out + before);

    const bool isCounted = TheRest == Rest::Appended && rest == out;
    if constexpr (TheRest == Rest::Appended) {
        tile.storeRun(kept, tile.size() - kept,
                      rest + (isCounted ? *count : 0) + (tile.begin() - before));
    }
    if (!isCounted && globalThread() == gridThreads() - 1) {
        *count = before + kept;
    }
}

/// From the end, which leaves the start of the array in L2 for the tiles.
template <class T, class Keep>
__global__ void __launch_bounds__(tileThreads)
    countKept(const T* in, std::size_t size, Keep keep, std::uint64_t* count) {
    unsigned kept = 0;
#pragma unroll 4
    for (std::size_t i = globalThread(); i < size; i += gridThreads()) {
        kept += keep(in[size - 1 - i], size - 1 - i);
    }
    kept = warpAdd(kept);
    if (laneIndex() == 0) {
        atomicAdd64(count, kept);
    }
}

template <class T>
__global__ void __launch_bounds__(tileThreads)
    appendRest(const T* __restrict__ rest, T* __restrict__ out, std::size_t size,
               const std::uint64_t* count) {
    const auto* const from = reinterpret_cast<const WordOf<T>*>(rest);
    auto* const to = reinterpret_cast<WordOf<T>*>(out + *count);
    const std::size_t words = (size - *count) * Item<T>::words;
#pragma unroll 4
    for (std::size_t i = globalThread(); i < words; i += gridThreads()) {
        to[i] = from[i];
    }
}

/// `in` may equal `out`.
template <Rest TheRest, class T, class Keep>
void compactOnGpu(const T* in, T* out, std::size_t size, const Keep& keep, std::uint64_t* count,
                  Stream stream) {
    using Board = SumBoard<std::uint64_t>;
    const unsigned tiles = size == 0 ? 1 : blocksFor(size, WarpTile<T>::blockItems);
    const ScratchLease lease(Board::bytesFor(tiles), stream, ScratchLease::Kind::Tagged);
    const auto launchTiles = [&](T* rest) {
        compactTiles<TheRest><<<tiles, tileThreads, WarpTile<T>::blockBytes, stream>>>(
            in, out, rest, size, keep, count, Board(lease));
    };
    if constexpr (TheRest == Rest::Dropped) {
        launchTiles(nullptr);
    } else {
        const unsigned blocks = std::min(4 * tiles, 8 * GpuLab::gpuInfo().multiprocessors);
        if (in == out && size > 0) {
            const DeviceScratch<T> aside(size, stream);
            launchTiles(aside.data());
            appendRest<<<blocks, tileThreads, 0, stream>>>(aside.data(), out, size, count);
        } else {
            GpuLab::fillBytes(GpuLab::DeviceSpan(count, 1), 0, stream);
            countKept<<<blocks, tileThreads, 0, stream>>>(in, size, keep, count);
            launchTiles(out);
        }
    }
    GpuLab::checkLaunch("compactTiles");
}

} // namespace StreamCompaction::detail
