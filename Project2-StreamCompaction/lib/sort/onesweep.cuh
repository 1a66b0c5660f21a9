// The passes of the tuned sort. In each, every key is read once and written once, to its place in
// the order of one 8-bit digit (Adinets and Merrill's Onesweep). One kernel makes them all: only
// the GPU knows which are needed, and on a short input a launch costs as much as a pass.
#pragma once

#include "sort/digit_look_back.cuh"
#include "sort/rungs.h"
#include "sort/tile.cuh"
#include "sort/tile_queue.cuh"
#include <stream_compaction/detail/shared_tile.cuh>

namespace StreamCompaction::detail {

/// What the kernels of one sort tell each other. It starts as zeros.
template <class Bits>
struct Tallies {
    Count digitCounts[sizeof(Bits)][radix];
    Count nextStarts[2][radix]; ///< Where each digit's keys of the next portion go.
    Count hasIgnoredBits;       ///< Whether any key has bits above keyBits.
    TileQueue::Counters tiles;
};

template <class Bits, class Value>
struct Sweeps {
    enum End : unsigned { Spare, Output, Input };

    Columns<const Bits, const Value> sources[3]; ///< By End.
    Columns<Bits, Value> targets[2];
    std::size_t size;
    std::size_t portion; ///< Whole tiles. A longer input takes several sweeps a pass.
    KeyOrder<Bits> order;
    bool isInPlace;
    bool onlyIfIgnoredBits;
    Tallies<Bits>* tallies;
    unsigned* board;
};

/// One pass over one portion, as a block sees it.
template <class Bits, class Value>
struct Sweep {
    Columns<const Bits, const Value> from;
    Columns<Bits, Value> to;
    unsigned size;
    Digit digit;
    bool encodes; ///< The first pass turns keys into codes,
    bool decodes; ///< and the last turns them back.
    bool equalCodesAreIdentical;
    DigitBoard board;
    Count* nextStarts;
};

template <class Tile>
struct SweepShared {
    typename Tile::Shared tile;
    Count starts[radix];        ///< Where each digit's keys of this portion go.
    Count shiftToOutput[radix]; ///< A place in the sorted tile plus this is a place in the output.
};

/// Asks for a whole tile's bytes, so that they are in L2 when the block loads them.
template <class Tile, class T>
__device__ void prefetchTile(const T* column, unsigned index, unsigned size) {
    if (threadIdx.x == blockDim.x - 1 && index < size / Tile::items) {
        const T* const tile = column + index * Tile::items;
        prefetchToL2(tile + itemsBeforePackets(tile, Tile::items), Tile::items * sizeof(T) - 16);
    }
}

/// Moves the tile that `queue` holds, and takes the next.
template <class Shape, class Bits, class Value>
__device__ void moveTile(const Sweep<Bits, Value>& sweep, const KeyOrder<Bits>& order,
                         TileQueue& queue) {
    using Tile = SortTile<Bits, Value, Shape>;
    auto& shared = *dynamicShared<SweepShared<Tile>>();
    const unsigned index = queue.tile();
    const unsigned first = index * Tile::items;
    Tile tile(shared.tile, sweep.digit, min(Tile::items, sweep.size - first));

    if constexpr (hasValues<Value>) {
        prefetchTile<Tile>(sweep.from.values, index, sweep.size);
    }
    Bits codes[Tile::rows];
    tile.load(sweep.from.keys + first, codes, sweep.encodes ? order.decode(~Bits{0}) : ~Bits{0});
    if (sweep.encodes) {
#pragma unroll
        for (Bits& code : codes) {
            code = order.encode(code);
        }
    }
    const unsigned digitCount = tile.countDigits(codes);
    if (threadIdx.x < radix) {
        sweep.board.publishCount(index, digitCount);
    }
    const unsigned digitStart = tile.countsToPlaces(digitCount);
    tile.reorderKeys(codes, !hasValues<Value> && sweep.equalCodesAreIdentical);

    // The values arrive, in the keys' registers, while the block waits for the tiles before it.
    Value values[Tile::rows];
    if constexpr (hasValues<Value>) {
        tile.load(sweep.from.values + first, values, Value{});
    }
    if (threadIdx.x < radix) {
        const Count start = shared.starts[threadIdx.x] +
                            sweep.board.template countBefore<Shape::window>(index, digitCount);
        shared.shiftToOutput[threadIdx.x] = start - digitStart;
        if (first + Tile::items >= sweep.size) {
            sweep.nextStarts[threadIdx.x] = start + digitCount;
        }
    }
    queue.takeNext();
    prefetchTile<Tile>(sweep.from.keys, queue.tile(), sweep.size);

    // Neighbours in the sorted tile mostly go to neighbouring places, so these stores coalesce.
    Packed<8, Tile::rows> digits;
    const auto storeKeys = [&](auto convert) {
        Bits* const own = sweep.to.keys + threadIdx.x;
        tile.forEachSortedRow([&](unsigned r) {
            const Bits code = shared.tile.keys[r * Tile::threads + threadIdx.x];
            const unsigned digit = sweep.digit(code);
            (own + shared.shiftToOutput[digit])[r * Tile::threads] = convert(code);
            digits.set(r, digit);
        });
    };
    if (sweep.decodes) {
        storeKeys([&](Bits code) { return order.decode(code); });
    } else {
        storeKeys([](Bits code) { return code; });
    }
    if constexpr (hasValues<Value>) {
        tile.reorderValues(values);
        Value* const own = sweep.to.values + threadIdx.x;
        tile.forEachSortedRow([&](unsigned r) {
            (own + shared.shiftToOutput[digits[r]])[r * Tile::threads] =
                shared.tile.values[r * Tile::threads + threadIdx.x];
        });
    }
}

/// A bit for each pass in which no one digit has all the keys.
template <class Bits>
__device__ unsigned varyingDigits(const Tallies<Bits>& tallies, std::size_t size) {
    Count counts[sizeof(Bits)];
#pragma unroll
    for (unsigned pass = 0; pass < sizeof(Bits); ++pass) {
        counts[pass] = tallies.digitCounts[pass][threadIdx.x % radix];
    }
    unsigned varying = 0;
#pragma unroll
    for (unsigned pass = 0; pass < sizeof(Bits); ++pass) {
        varying |= __syncthreads_or(counts[pass] == size) ? 0 : 1U << pass;
    }
    return varying;
}

template <class Bits, class Value, class Shape>
__global__ void __launch_bounds__(Shape::threads, Shape::blocksPerSm)
    sortPasses(const __grid_constant__ Sweeps<Bits, Value> all) {
    using Tile = SortTile<Bits, Value, Shape>;
    using End = typename Sweeps<Bits, Value>::End;
    Tallies<Bits>& tallies = *all.tallies;
    const bool hasIgnoredBits = tallies.hasIgnoredBits != 0;
    if (all.onlyIfIgnoredBits && !hasIgnoredBits) {
        return;
    }
    TileQueue queue(tallies.tiles);
    const Schedule schedule(varyingDigits(tallies, all.size), all.isInPlace);
    __shared__ Sweep<Bits, Value> sweep; // The registers are for the keys.
    unsigned number = 0;
    for (unsigned pass = 0; pass < sizeof(Bits); ++pass) {
        for (std::size_t done = 0; done < all.size && schedule.has(pass); done += all.portion) {
            const auto size = static_cast<unsigned>(min(all.portion, all.size - done));
            ++number;
            if (!queue.startSweep((size + Tile::items - 1) / Tile::items)) {
                continue;
            }
            const End to = schedule.endsInOutput(pass) ? End::Output : End::Spare;
            const End from = schedule.isFirst(pass) ? End::Input
                             : to == End::Output    ? End::Spare
                                                    : End::Output;
            const Sweep<Bits, Value> own{.from = all.sources[from].after(done),
                                         .to = all.targets[to],
                                         .size = size,
                                         .digit = Digit::ofPass(all.order, pass),
                                         .encodes = schedule.isFirst(pass),
                                         .decodes = schedule.isLast(pass),
                                         .equalCodesAreIdentical = !hasIgnoredBits,
                                         .board = {all.board, number},
                                         .nextStarts = tallies.nextStarts[number % 2]};
            if (threadIdx.x == 0) {
                sweep = own;
            }
            const unsigned digit = threadIdx.x % radix;
            const Count start = sumOfLowerDigits(tallies.digitCounts[pass][digit]);
            queue.waitForEarlierSweeps();
            if (threadIdx.x < radix) {
                dynamicShared<SweepShared<Tile>>()->starts[digit] =
                    done == 0 ? start : tallies.nextStarts[(number - 1) % 2][digit];
            }
            do {
                moveTile<Shape>(sweep, all.order, queue);
            } while (queue.hasTile());
            queue.finishSweep();
        }
    }
}

} // namespace StreamCompaction::detail
