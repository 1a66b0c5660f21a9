// Keys of few bits, with no values attached, need not be moved at all. Count how often each occurs,
// scan the counts, and write each key that many times: one read and one write in all.
#pragma once

#include "sort/histogram.cuh"

namespace StreamCompaction::detail {

/// Adds to counts[key], for keys up to `mask`. Sets *hasIgnoredBits if a key is larger.
template <class Bits>
__global__ void __launch_bounds__(histogramThreads)
    countKeys(const Bits* keys, std::size_t size, unsigned mask, Count* counts,
              Count* hasIgnoredBits) {
    unsigned* counters = clearedSharedCounters(mask + 1);
    Bits seen = 0;
    forEachKey(keys, size, [&](Bits key) {
        seen |= key;
        atomicAdd(counters + (static_cast<unsigned>(key) & mask), 1);
    });
    reportIgnoredBits(seen, Bits{mask}, hasIgnoredBits);

    for (unsigned key = threadIdx.x; key <= mask; key += histogramThreads) {
        if (counters[key] != 0) {
            atomicAdd(counts + key, Count{counters[key]});
        }
    }
}

/// The key at `place` of the sorted array, known to be from `low` to `high`. ends[k] is the number
/// of keys up to k.
__device__ inline unsigned keyAt(std::size_t place, const Count* ends, unsigned low,
                                 unsigned high) {
    while (low < high) {
        const unsigned middle = (low + high) / 2;
        if (ends[middle] > place) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

inline constexpr unsigned fillThreads = 256;
inline constexpr unsigned fillRows = 16;
template <class Bits>
inline constexpr unsigned fillItemsPerWarp = fillRows * warpLanes * Packet<Bits>::size;

/// Writes the sorted keys. Does nothing if the counts left out some of the keys' bits.
template <class Bits>
__global__ void __launch_bounds__(fillThreads)
    fillKeys(Bits* out, std::size_t size, unsigned mask, const Count* ends,
             const Count* hasIgnoredBits) {
    constexpr unsigned items = fillItemsPerWarp<Bits>;
    constexpr unsigned width = Packet<Bits>::size;
    if (*hasIgnoredBits != 0) {
        return;
    }
    const unsigned head = itemsBeforePackets(out);
    if (globalThread() < head && globalThread() < size) {
        out[globalThread()] = keyAt(globalThread(), ends, 0, mask);
    }
    const std::size_t begin = head + globalThread() / warpLanes * items;
    if (begin >= size) {
        return;
    }
    const std::size_t end = begin + items < size ? begin + items : size;

    // Two lanes find the warp's first and last key. Mostly they agree, and no other search is run.
    const unsigned bound = keyAt(laneIndex() == 0 ? begin : end - 1, ends, 0, mask);
    const unsigned low = __shfl_sync(allLanes, bound, 0);
    const unsigned high = fromLastLane(bound);

    for (std::size_t place = begin + laneIndex() * width; place < end; place += warpLanes * width) {
        Packet<Bits> vector;
#pragma unroll
        for (unsigned i = 0; i < width; ++i) {
            vector.item[i] = keyAt(place + i, ends, low, high);
        }
        if (place + width <= end) {
            *reinterpret_cast<Packet<Bits>*>(out + place) = vector;
            continue;
        }
#pragma unroll
        for (unsigned i = 0; i < width; ++i) {
            if (place + i < end) {
                out[place + i] = vector.item[i];
            }
        }
    }
}

} // namespace StreamCompaction::detail
