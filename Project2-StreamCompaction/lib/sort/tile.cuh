// A block sorts one tile of keys by one digit, from its registers into shared memory.
#pragma once

#include "sort/histogram.cuh"
#include "sort/warp_rank.cuh"
#include <stream_compaction/detail/packed.cuh>

namespace StreamCompaction::detail {

/// The same as digit(code), by another instruction. Otherwise the compiler keeps every digit from
/// the counting phase in a register, and spills.
template <class Bits>
__device__ unsigned digitAgain(Digit digit, Bits code) {
    const auto high = static_cast<unsigned>(static_cast<Count>(code) >> 32);
    return __byte_perm(static_cast<unsigned>(code), high, digit.shift / digitBits) & digit.mask;
}

/// Each warp holds a contiguous run of the tile, in rows of 32. The whole block makes every call.
template <class Bits, class Value, class Shape>
class SortTile {
public:
    static constexpr unsigned threads = Shape::threads;
    static constexpr unsigned rows = Shape::rows;
    static constexpr unsigned warps = threads / warpLanes;
    static constexpr unsigned items = threads * rows;
    static_assert(threads >= radix, "thread d looks after digit d");

    struct Shared {
        union {
            Bits keys[items];
            Value values[items]; ///< They follow when the keys have left.
        };
        unsigned counters[warps][radix];
    };

    __device__ SortTile(Shared& shared, Digit digit, unsigned valid)
        : shared_(shared), digit_(digit), valid_(valid) {}

    /// A short tile's keys are padded with the highest code, which sorts to its end.
    template <class T>
    __device__ void load(const T* tile, T (&loaded)[rows], T padding) const {
        const T* own = tile + firstOfLane();
        if (valid_ == items) {
#pragma unroll
            for (unsigned r = 0; r < rows; ++r) {
                loaded[r] = own[r * warpLanes];
            }
            return;
        }
#pragma unroll
        for (unsigned r = 0; r < rows; ++r) {
            loaded[r] = firstOfLane() + r * warpLanes < valid_ ? own[r * warpLanes] : padding;
        }
    }

    /// Counts each warp's digits. Thread d gets the tile's count of digit d.
    __device__ unsigned countDigits(const Bits (&codes)[rows]) {
        unsigned* counters = shared_.counters[warpIndex()];
#pragma unroll
        for (unsigned digit = 0; digit < radix; digit += warpLanes) {
            counters[digit + laneIndex()] = 0;
        }
        __syncwarp();
        if (hasKeysInWarp()) {
#pragma unroll
            for (const Bits code : codes) {
                atomicAdd(counters + digit_(code), 1);
            }
        }
        __syncthreads();
        unsigned count = 0;
        if (threadIdx.x < radix) {
#pragma unroll
            for (unsigned warp = 0; warp < warps; ++warp) {
                count += shared_.counters[warp][threadIdx.x];
            }
        }
        return count;
    }

    /// Turns each counter into the place in the tile of that warp's first key with that digit.
    /// Thread d gets the place where digit d starts.
    __device__ unsigned countsToPlaces(unsigned digitCount) {
        const unsigned start = sumOfLowerDigits(digitCount);
        if (threadIdx.x < radix) {
            unsigned place = start;
#pragma unroll
            for (unsigned warp = 0; warp < warps; ++warp) {
                const unsigned count = shared_.counters[warp][threadIdx.x];
                shared_.counters[warp][threadIdx.x] = place;
                place += count;
            }
        }
        isSkewed_ = __syncthreads_or(digitCount > items / 3) != 0;
        return start;
    }

    /// Puts the keys in shared memory, in the order of the digit.
    ///
    /// A pass must keep the order that the earlier passes made. But where a warp's keys all agree
    /// in the earlier digits there is no order to keep, and one atomic a key can replace eight
    /// votes, unless so many keys share a digit that the atomics would queue.
    __device__ void reorderKeys(const Bits (&codes)[rows], bool equalCodesAreIdentical) {
        unsigned* nextPlace = shared_.counters[warpIndex()];
        if (equalCodesAreIdentical && valid_ == items && !isSkewed_ && shareEarlierDigits(codes)) {
            scatter(codes, [&](unsigned digit) { return atomicAdd(nextPlace + digit, 1); });
        } else if (hasKeysInWarp()) {
            scatter(codes, [&](unsigned digit) { return takePlaceInLaneOrder(nextPlace, digit); });
        }
    }

    /// Sends the values the way that their keys went, once the block has read those.
    __device__ void reorderValues(const Value (&values)[rows]) {
        __syncthreads();
        if (hasKeysInWarp()) {
#pragma unroll
            for (unsigned r = 0; r < rows; ++r) {
                shared_.values[places_[r]] = values[r];
            }
        }
        __syncthreads();
    }

    /// Calls visit(r) for each place r * threads + threadIdx.x of the sorted tile that is not
    /// padding.
    template <class Visit>
    __device__ void forEachSortedRow(Visit visit) const {
        if (valid_ == items) {
#pragma unroll
            for (unsigned r = 0; r < rows; ++r) {
                visit(r);
            }
            return;
        }
#pragma unroll
        for (unsigned r = 0; r < rows; ++r) {
            if (r * threads + threadIdx.x < valid_) {
                visit(r);
            }
        }
    }

    /// The place in the tile of this lane's first row.
    __device__ static unsigned firstOfLane() {
        return warpIndex() * rows * warpLanes + laneIndex();
    }

private:
    __device__ bool hasKeysInWarp() const { return warpIndex() * rows * warpLanes < valid_; }

    /// The earlier passes sorted those digits, so it is enough to compare the ends of the run.
    __device__ bool shareEarlierDigits(const Bits (&codes)[rows]) const {
        const Bits difference = __shfl_sync(allLanes, codes[0], 0) ^ fromLastLane(codes[rows - 1]);
        return (difference & ((Bits{1} << digit_.shift) - 1)) == 0;
    }

    template <class TakePlace>
    __device__ void scatter(const Bits (&codes)[rows], TakePlace takePlace) {
#pragma unroll
        for (unsigned r = 0; r < rows; ++r) {
            const unsigned place = takePlace(digitAgain(digit_, codes[r]));
            shared_.keys[place] = codes[r];
            places_.set(r, place);
        }
    }

    Shared& shared_;
    Digit digit_;
    unsigned valid_;
    Packed<16, rows> places_; ///< Where each key went, for the values.
    bool isSkewed_ = false;
};

} // namespace StreamCompaction::detail
