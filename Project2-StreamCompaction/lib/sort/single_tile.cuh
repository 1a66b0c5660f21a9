// An input of one tile never leaves its block between the passes, and needs no scratch.
#pragma once

#include "sort/rungs.h"
#include "sort/tile.cuh"

namespace StreamCompaction::detail {

template <class Bits, class Value, class Shape>
__global__ void __launch_bounds__(Shape::threads) sortSingleTile(SortTask<Bits, Value> task) {
    using Tile = SortTile<Bits, Value, Shape>;
    auto& shared = *dynamicShared<typename Tile::Shared>();
    const auto size = static_cast<unsigned>(task.size);
    const auto forEachRow = [&](auto visit) {
#pragma unroll
        for (unsigned r = 0; r < Tile::rows; ++r) {
            if (const unsigned place = Tile::firstOfLane() + r * warpLanes; place < size) {
                visit(r, place);
            }
        }
    };

    Bits codes[Tile::rows];
    Value values[Tile::rows];
    const Tile whole(shared, {}, size);
    whole.load(task.in.keys, codes, ~Bits{0});
    if constexpr (hasValues<Value>) {
        whole.load(task.in.values, values, Value{});
    }
    const Bits firstCode = task.order.encode(task.in.keys[0]);
    Bits differences = 0;
    forEachRow([&](unsigned r, unsigned) {
        codes[r] = task.order.encode(codes[r]);
        differences |= codes[r] ^ firstCode;
    });

#pragma unroll 1
    for (unsigned pass = 0; pass < sizeof(Bits); ++pass) {
        const Digit digit = Digit::ofPass(task.order, pass);
        if (!__syncthreads_or(digit(differences) != 0)) {
            continue;
        }
        Tile tile(shared, digit, size);
        tile.countsToPlaces(tile.countDigits(codes));
        tile.reorderKeys(codes, false);
        __syncthreads();
        tile.load(shared.keys, codes, ~Bits{0});
        if constexpr (hasValues<Value>) {
            tile.reorderValues(values);
            tile.load(shared.values, values, Value{});
        }
    }

    forEachRow([&](unsigned r, unsigned place) {
        task.out.keys[place] = task.order.decode(codes[r]);
        if constexpr (hasValues<Value>) {
            task.out.values[place] = values[r];
        }
    });
}

} // namespace StreamCompaction::detail
