// Tuned radix sort. The split sort takes one bit a pass, and each pass goes over the array several
// times. Here a pass takes eight bits and goes over the array once (onesweep.cuh), with the digit
// counts of all passes taken up front (histogram.cuh): 32-bit keys are read five times and written
// four. Those counts also show which digits never vary, and need no pass. Keys that are said to
// have few bits are not moved at all (counting.cuh), and a few thousand keys never leave their
// block (single_tile.cuh). This file queues those kernels.
#include <algorithm>
#include <bit>

#include <gpulab/transfer.h>

#include "scan/rungs.h"
#include "sort/counting.cuh"
#include "sort/onesweep.cuh"
#include "sort/rungs.h"
#include "sort/single_tile.cuh"
#include "sort/tuning.cuh"

namespace StreamCompaction::detail {
namespace {

// A sweep's counts must fit the look-back's 29 bits; a smaller portion also bounds its scratch.
// It is whole tiles, since the padding of a short tile is counted too.
template <class Tile>
constexpr std::size_t maxPortion = ((std::size_t{1} << 28) / Tile::items + 1) * Tile::items;

constexpr unsigned maxCountingBits = 15;
constexpr std::size_t maxHistogramBytes = 128 << 10;

std::size_t histogramBytes() {
    return std::min(maxHistogramBytes,
                    std::bit_floor(GpuLab::gpuInfo().sharedBytesPerBlock - 1024));
}

unsigned histogramBlocks(std::size_t size) {
    return std::min(GpuLab::gpuInfo().multiprocessors, blocksFor(size, 4 * histogramThreads));
}

template <class Bits>
void countAllDigits(const Bits* keys, std::size_t size, KeyOrder<Bits> order, bool counted,
                    Tallies<Bits>* tallies, Stream stream) {
    constexpr std::size_t copyBytes = sizeof(unsigned[sizeof(Bits)][radix]);
    // On a short input, clearing and adding up many copies would cost more than they save.
    const std::size_t bytes = size < (std::size_t{1} << 22) ? copyBytes : histogramBytes();
    allowSharedBytes(countDigits<Bits>, histogramBytes());
    countDigits<<<histogramBlocks(size), histogramThreads, bytes, stream>>>(
        keys, size, order, static_cast<unsigned>(bytes / copyBytes),
        counted ? &tallies->hasIgnoredBits : nullptr, &tallies->digitCounts[0][0],
        &tallies->hasIgnoredBits);
    GpuLab::checkLaunch("countDigits");
}

template <class Bits>
void sortByCounting(const Bits* in, Bits* out, std::size_t size, unsigned mask, Count* counts,
                    Count* hasIgnoredBits, Stream stream) {
    GpuLab::fillBytes(GpuLab::DeviceSpan(counts, mask + 1), 0, stream);
    allowSharedBytes(countKeys<Bits>, histogramBytes());
    countKeys<<<histogramBlocks(size), histogramThreads, (mask + 1) * sizeof(unsigned), stream>>>(
        in, size, mask, counts, hasIgnoredBits);
    GpuLab::checkLaunch("countKeys");
    auto* ends = reinterpret_cast<std::uint64_t*>(counts);
    sumsOnGpu(ends, ends, mask + 1, ScanKind::Inclusive, stream);
    const unsigned blocks = blocksFor(size, fillItemsPerWarp<Bits> * (fillThreads / warpLanes));
    fillKeys<<<blocks, fillThreads, 0, stream>>>(out, size, mask, counts, hasIgnoredBits);
    GpuLab::checkLaunch("fillKeys");
}

template <class Shape, class Bits, class Value>
void sortInOneBlock(const SortTask<Bits, Value>& task, Stream stream) {
    constexpr std::size_t sharedBytes = sizeof(typename SortTile<Bits, Value, Shape>::Shared);
    allowSharedBytes(sortSingleTile<Bits, Value, Shape>, sharedBytes);
    sortSingleTile<Bits, Value, Shape><<<1, Shape::threads, sharedBytes, stream>>>(task);
    GpuLab::checkLaunch("sortSingleTile");
}

template <class Shape, class Bits, class Value>
void sortInTiles(const SortTask<Bits, Value>& task, Stream stream) {
    using Tile = SortTile<Bits, Value, Shape>;
    const std::size_t size = task.size;
    const std::size_t distinctKeys = std::size_t{1} << std::min(task.order.keyBits, 31U);
    const bool counted =
        !hasValues<Value> && task.order.keyBits <= maxCountingBits && task.order.flipAlways == 0 &&
        distinctKeys * sizeof(unsigned) <= histogramBytes() && size >= 32 * distinctKeys;

    // All scratch first, so that running out of memory leaves the arrays as they were.
    const unsigned tiles = blocksFor(std::min(size, maxPortion<Tile>), Tile::items);
    const DeviceScratch<std::byte> zeros(sizeof(Tallies<Bits>) + tiles * sizeof(unsigned[radix]),
                                         stream);
    const DeviceScratch<Bits> spareKeys(size, stream);
    const DeviceScratch<Value> spareValues(hasValues<Value> ? size : 0, stream);
    auto* const tallies = reinterpret_cast<Tallies<Bits>*>(zeros.data());
    GpuLab::fillBytes(zeros.span(), 0, stream);

    // Counting would lose any bits above keyBits. Only the GPU finds out whether there are some,
    // so the passes are queued as well, and return at once if there are none. Until they start,
    // the spare array is free to hold the counts.
    if (counted) {
        sortByCounting(task.in.keys, task.out.keys, size, static_cast<unsigned>(distinctKeys - 1),
                       reinterpret_cast<Count*>(spareKeys.data()), &tallies->hasIgnoredBits,
                       stream);
    }
    countAllDigits(task.in.keys, size, task.order, counted, tallies, stream);

    const Columns<Bits, Value> spare{spareKeys.data(), spareValues.data()};
    const Sweeps<Bits, Value> sweeps{.sources = {spare.readOnly(), task.out.readOnly(), task.in},
                                     .targets = {spare, task.out},
                                     .size = size,
                                     .portion = maxPortion<Tile>,
                                     .order = task.order,
                                     .isInPlace = task.isInPlace(),
                                     .onlyIfIgnoredBits = counted,
                                     .tallies = tallies,
                                     .board = reinterpret_cast<unsigned*>(tallies + 1)};
    constexpr std::size_t sharedBytes = sizeof(SweepShared<Tile>);
    const unsigned blocks = std::min(tiles, GpuLab::gpuInfo().multiprocessors * Shape::blocksPerSm);
    allowSharedBytes(sortPasses<Bits, Value, Shape>, sharedBytes);
    sortPasses<Bits, Value, Shape><<<blocks, Shape::threads, sharedBytes, stream>>>(sweeps);
    GpuLab::checkLaunch("sortPasses");
}

template <class Shape, class Bits, class Value>
constexpr std::size_t sharedBytesOf = sizeof(SweepShared<SortTile<Bits, Value, Shape>>) + 1024;

} // namespace

template <class Bits, class Value>
void sortOnGpu(const SortTask<Bits, Value>& task, Stream stream) {
    using Shapes = Tuning<Bits, Value>;
    using Wide = typename Shapes::Wide;
    using Deepest = typename Shapes::Deepest;
    static_assert(sharedBytesOf<typename Shapes::Deep, Bits, Value> <= 64 * 1024);
    const GpuLab::GpuInfo& gpu = GpuLab::gpuInfo();
    const std::size_t wideTiles = blocksFor(task.size, Wide::threads * Wide::rows);
    if (wideTiles == 0) {
        return;
    }
    if (wideTiles == 1) {
        sortInOneBlock<Wide>(task, stream);
    } else if (wideTiles == 2) {
        sortInOneBlock<typename Shapes::Double>(task, stream);
    } else if (wideTiles <= gpu.multiprocessors) { // More would outgrow CUB's scratch.
        sortInTiles<Wide>(task, stream);
    } else if (Deepest::blocksPerSm * sharedBytesOf<Deepest, Bits, Value> <=
               gpu.sharedBytesPerBlock) {
        sortInTiles<Deepest>(task, stream);
    } else {
        sortInTiles<typename Shapes::Deep>(task, stream);
    }
}

template void sortOnGpu(const SortTask<std::uint32_t, NoValue>&, Stream);
template void sortOnGpu(const SortTask<std::uint32_t, std::uint32_t>&, Stream);
template void sortOnGpu(const SortTask<std::uint32_t, std::uint64_t>&, Stream);
template void sortOnGpu(const SortTask<std::uint64_t, NoValue>&, Stream);
template void sortOnGpu(const SortTask<std::uint64_t, std::uint32_t>&, Stream);
template void sortOnGpu(const SortTask<std::uint64_t, std::uint64_t>&, Stream);

void tunedSort(const GpuJob& job) {
    sortOnGpu(intSortTask(job.in, job.out, job.size, job.keyBits), job.stream);
}

} // namespace StreamCompaction::detail
