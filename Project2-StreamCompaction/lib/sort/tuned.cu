// Tuned radix sort. The split sort takes one bit a pass, and each pass goes over the array several
// times. Here a pass takes eight bits and goes over the array once (onesweep.cuh), with the digit
// counts of all passes taken up front (histogram.cuh): 32-bit keys are read five times and written
// four. Those counts also show which digits never vary, and need no pass. Keys that are said to
// have few bits are not moved at all (counting.cuh). This file queues those kernels.
#include <algorithm>
#include <bit>
#include <utility>

#include <gpulab/transfer.h>

#include "scan/rungs.h"
#include "sort/counting.cuh"
#include "sort/onesweep.cuh"
#include "sort/rungs.h"

namespace StreamCompaction::detail {
namespace {

// A launch's counts must fit the look-back's 30 bits; a smaller portion also bounds its scratch.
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
    return std::min(GpuLab::gpuInfo().multiprocessors, blocksFor(size, 16 * histogramThreads));
}

// The counters that start at zero, in one allocation.
struct Tallies {
    Count* hasIgnoredBits; // Whether any key has bits above keyBits.
    Count* varyingDigits;  // A bit for each pass.
    Count* starts;         // radix for each pass
    Count* spareStarts;    // radix
};

template <class Bits>
void findDigitStarts(const Bits* keys, std::size_t size, KeyOrder<Bits> order, bool counted,
                     const Tallies& tallies, Stream stream) {
    constexpr unsigned counters = KeyOrder<Bits>::width / digitBits * radix;
    constexpr std::size_t copyBytes = counters * sizeof(unsigned);
    // On a short input, clearing and adding up many copies would cost more than they save.
    const std::size_t bytes = size < (std::size_t{1} << 22) ? copyBytes : histogramBytes();
    allowSharedBytes(countDigits<Bits>, histogramBytes());
    countDigits<<<histogramBlocks(size), histogramThreads, bytes, stream>>>(
        keys, size, order, static_cast<unsigned>(bytes / copyBytes),
        counted ? tallies.hasIgnoredBits : nullptr, tallies.starts, tallies.hasIgnoredBits);
    countsToStarts<<<sizeof(Bits), radix, 0, stream>>>(tallies.starts, size, tallies.varyingDigits);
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

// Runs `pass` over `size` elements, a portion at a time. The first row of `board` holds the tile
// counter.
template <class Bits, class Value>
void launchPass(Pass<Bits, Value> pass, std::size_t size, GpuLab::DeviceSpan<unsigned> board,
                Stream stream) {
    using Tile = SortTile<Bits, Value>;
    constexpr std::size_t sharedBytes = sizeof(typename Tile::Shared);
    const unsigned resident =
        GpuLab::gpuInfo().multiprocessors * SortTuning<Bits, Value>::blocksPerSm;
    allowSharedBytes(sortPass<Bits, Value>, sharedBytes);
    pass.nextTile = board.data();
    pass.board = {board.data() + radix};
    for (std::size_t done = 0; done < size; done += pass.size) {
        pass.size = static_cast<unsigned>(std::min(maxPortion<Tile>, size - done));
        GpuLab::fillBytes(board, 0, stream);
        sortPass<<<std::min(resident, blocksFor(pass.size, Tile::items)), Tile::threads,
                   sharedBytes, stream>>>(pass);
        GpuLab::checkLaunch("sortPass");
        for (auto& source : pass.sources) {
            source.keys += pass.size;
            source.values += hasValues<Value> ? pass.size : 0;
        }
        std::swap(pass.starts, pass.nextStarts);
    }
}

} // namespace

template <class Bits, class Value>
void sortOnGpu(const SortTask<Bits, Value>& task, Stream stream) {
    const std::size_t size = task.size;
    if (size == 0) {
        return;
    }
    const std::size_t distinctKeys = std::size_t{1} << std::min(task.order.keyBits, 31U);
    const bool counted =
        !hasValues<Value> && task.order.keyBits <= maxCountingBits && task.order.flipAlways == 0 &&
        distinctKeys * sizeof(unsigned) <= histogramBytes() && size >= 32 * distinctKeys;

    // All scratch first, so that running out of memory leaves the arrays as they were.
    constexpr std::size_t startCounts = (sizeof(Bits) + 1) * radix;
    using Tile = SortTile<Bits, Value>;
    const std::size_t tiles = blocksFor(std::min(size, maxPortion<Tile>), Tile::items);
    const DeviceScratch<Count> counts(2 + startCounts, stream);
    const DeviceScratch<unsigned> board((1 + tiles) * radix, stream);
    const DeviceScratch<Bits> spareKeys(size, stream);
    const DeviceScratch<Value> spareValues(hasValues<Value> ? size : 0, stream);
    const Tallies tallies{.hasIgnoredBits = counts.data(),
                          .varyingDigits = counts.data() + 1,
                          .starts = counts.data() + 2,
                          .spareStarts = counts.data() + 2 + startCounts - radix};
    GpuLab::fillBytes(counts.span(), 0, stream);

    // Counting would lose any bits above keyBits. Only the GPU finds out whether there are some,
    // so the passes are queued as well, and return at once if there are none. Until they start,
    // the spare array is free to hold the counts.
    if (counted) {
        sortByCounting(task.in.keys, task.out.keys, size, static_cast<unsigned>(distinctKeys - 1),
                       reinterpret_cast<Count*>(spareKeys.data()), tallies.hasIgnoredBits, stream);
    }
    findDigitStarts(task.in.keys, size, task.order, counted, tallies, stream);

    const Columns<Bits, Value> spare{spareKeys.data(), spareValues.data()};
    for (unsigned pass = 0; task.fullSchedule().has(pass); ++pass) {
        launchPass(Pass<Bits, Value>{.sources = {spare.readOnly(), task.out.readOnly(), task.in},
                                     .targets = {spare, task.out},
                                     .digit = Digit::ofPass(task.order, pass),
                                     .order = task.order,
                                     .isInPlace = task.isInPlace(),
                                     .onlyIfIgnoredBits = counted,
                                     .hasIgnoredBits = tallies.hasIgnoredBits,
                                     .varyingDigits = tallies.varyingDigits,
                                     .starts = tallies.starts + std::size_t{pass} * radix,
                                     .nextStarts = tallies.spareStarts},
                   size, board.span(), stream);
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
