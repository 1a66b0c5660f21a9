// One pass of the tuned sort: every key is read once and written once, to its place in the order of
// one 8-bit digit (Adinets and Merrill's Onesweep).
#pragma once

#include "sort/digit_look_back.cuh"
#include "sort/histogram.cuh"
#include "sort/rungs.h"
#include "sort/tuning.cuh"
#include "sort/warp_rank.cuh"
#include <stream_compaction/detail/packed.cuh>

namespace StreamCompaction::detail {

/// The counts of the digits say which passes are needed, and only the GPU has them. So each pass
/// is queued, and finds out for itself whether it runs, and from where to where.
struct Route {
    enum End : unsigned { Spare, Output, Input };

    End from;
    End to;
    bool decodes; ///< The first pass turns keys into codes, and the last turns them back.

    __device__ Route(Schedule schedule, unsigned pass)
        : from(schedule.isFirst(pass)        ? Input
               : schedule.endsInOutput(pass) ? Spare
                                             : Output),
          to(schedule.endsInOutput(pass) ? Output : Spare), decodes(schedule.isLast(pass)) {}

    __device__ bool encodes() const { return from == Input; }
};

template <class Bits, class Value>
struct Pass {
    Columns<const Bits, const Value> sources[3]; ///< By Route::End, from this portion on.
    Columns<Bits, Value> targets[2];
    Digit digit;
    KeyOrder<Bits> order;
    bool isInPlace;
    bool onlyIfIgnoredBits;
    const Count* hasIgnoredBits;
    const Count* varyingDigits;
    Count* starts;     ///< Where each digit's keys of this portion go.
    Count* nextStarts; ///< Receives the same for the next portion.
    unsigned size = 0; ///< Below 2^30: a longer input takes several launches, a portion each.
    unsigned* nextTile = nullptr;
    DigitBoard board{};
};

/// The same as digit(code), by another instruction. Otherwise the compiler keeps every digit from
/// the counting phase in a register, and spills.
template <class Bits>
__device__ unsigned digitAgain(Digit digit, Bits code) {
    const auto high = static_cast<unsigned>(static_cast<Count>(code) >> 32);
    return __byte_perm(static_cast<unsigned>(code), high, digit.shift / digitBits) & digit.mask;
}

/// The phases of one tile. Between them its keys stay in registers.
template <class Bits, class Value>
class SortTile {
    using Tuning = SortTuning<Bits, Value>;

public:
    static constexpr unsigned threads = Tuning::threads;
    static constexpr unsigned rows = Tuning::rows;
    static constexpr unsigned warps = threads / warpLanes;
    static constexpr unsigned items = threads * rows;
    static_assert(threads >= radix, "thread d looks after digit d");

    struct Shared {
        union {
            Bits keys[items];
            Value values[items]; ///< They follow when the keys have left.
        };
        unsigned counters[warps][radix];
        Count shiftToOutput[radix]; ///< A place in the tile plus this is a place in the output.
    };
    static_assert(sizeof(Shared) < 63 * 1024, "sm_75 gives a block 64 KB");

    __device__ SortTile(const Pass<Bits, Value>& pass, const Route& route, unsigned index)
        : pass_(pass), route_(route), shared_(*dynamicShared<Shared>()), index_(index),
          valid_(min(items, pass.size - index * items)) {}

    /// A short last tile is padded with the highest code, which sorts to its end.
    __device__ void loadKeys() {
        loadRows(pass_.sources[route_.from].keys, keys_,
                 route_.encodes() ? pass_.order.decode(~Bits{0}) : ~Bits{0});
        if (route_.encodes()) {
#pragma unroll
            for (Bits& key : keys_) {
                key = pass_.order.encode(key);
            }
        }
    }

    /// Counts each warp's digits, and publishes the tile's counts before later tiles need them.
    __device__ void countDigits() {
        unsigned* counters = shared_.counters[warpIndex()];
#pragma unroll
        for (unsigned digit = 0; digit < radix; digit += warpLanes) {
            counters[digit + laneIndex()] = 0;
        }
        __syncwarp();
#pragma unroll
        for (const Bits key : keys_) {
            atomicAdd(counters + pass_.digit(key), 1);
        }
        __syncthreads();
        if (threadIdx.x < radix) {
#pragma unroll
            for (unsigned warp = 0; warp < warps; ++warp) {
                digitCount_ += shared_.counters[warp][threadIdx.x];
            }
            pass_.board.publishCount(index_, digitCount_);
        }
    }

    /// Turns each counter into the place in the tile of that warp's first key with that digit.
    __device__ void countsToPlaces() {
        digitStart_ = sumOfLowerDigits(digitCount_);
        if (threadIdx.x < radix) {
            unsigned place = digitStart_;
#pragma unroll
            for (unsigned warp = 0; warp < warps; ++warp) {
                const unsigned count = shared_.counters[warp][threadIdx.x];
                shared_.counters[warp][threadIdx.x] = place;
                place += count;
            }
        }
        isSkewed_ = __syncthreads_or(digitCount_ > items / 3) != 0;
    }

    /// Sorts the tile by the digit, into shared memory.
    ///
    /// A pass must keep the order that the earlier passes made. But where a warp's keys all agree
    /// in the earlier digits there is no order to keep, and one atomic a key can replace eight
    /// votes, unless so many keys share a digit that the atomics would queue.
    __device__ void reorderKeys(bool equalCodesAreIdentical) {
        unsigned* nextPlace = shared_.counters[warpIndex()];
        if (equalCodesAreIdentical && valid_ == items && !isSkewed_ && sharesEarlierDigits()) {
            scatterKeys([&](unsigned digit) { return atomicAdd(nextPlace + digit, 1); });
        } else {
            scatterKeys([&](unsigned digit) { return takePlaceInLaneOrder(nextPlace, digit); });
        }
    }

    __device__ void lookBack() {
        if (threadIdx.x < radix) {
            const Count start =
                pass_.starts[threadIdx.x] + pass_.board.countBefore(index_, digitCount_);
            shared_.shiftToOutput[threadIdx.x] = start - digitStart_;
            if (index_ * items + valid_ == pass_.size) {
                pass_.nextStarts[threadIdx.x] = start + digitCount_;
            }
        }
    }

    /// Neighbours in the sorted tile mostly go to neighbouring places, so these stores coalesce.
    __device__ void storeKeys() {
        if (route_.decodes) {
            storeKeysAs([&](Bits code) { return pass_.order.decode(code); });
        } else {
            storeKeysAs([](Bits code) { return code; });
        }
    }

    /// Sends the values the way that their keys went.
    __device__ void moveValues() {
        Value values[rows];
        loadRows(pass_.sources[route_.from].values, values, Value{});
        __syncthreads();
#pragma unroll
        for (unsigned r = 0; r < rows; ++r) {
            shared_.values[places_[r]] = values[r];
        }
        __syncthreads();
        Value* const own = pass_.targets[route_.to].values + threadIdx.x;
        forEachSortedRow([&](unsigned r) {
            (own + shared_.shiftToOutput[digits_[r]])[r * threads] =
                shared_.values[r * threads + threadIdx.x];
        });
    }

private:
    /// Each warp takes a contiguous run of the tile, a row of 32 at a time.
    template <class T>
    __device__ void loadRows(const T* array, T (&loaded)[rows], T padding) const {
        const unsigned first = warpIndex() * rows * warpLanes + laneIndex();
        const T* own = array + index_ * items + first;
        if (valid_ == items) {
#pragma unroll
            for (unsigned r = 0; r < rows; ++r) {
                loaded[r] = own[r * warpLanes];
            }
            return;
        }
#pragma unroll
        for (unsigned r = 0; r < rows; ++r) {
            loaded[r] = first + r * warpLanes < valid_ ? own[r * warpLanes] : padding;
        }
    }

    /// The earlier passes sorted those digits, so it is enough to compare the ends of the run.
    __device__ bool sharesEarlierDigits() const {
        const Bits difference = __shfl_sync(allLanes, keys_[0], 0) ^ fromLastLane(keys_[rows - 1]);
        return (difference & ((Bits{1} << pass_.digit.shift) - 1)) == 0;
    }

    template <class TakePlace>
    __device__ void scatterKeys(TakePlace takePlace) {
#pragma unroll
        for (unsigned r = 0; r < rows; ++r) {
            const unsigned place = takePlace(digitAgain(pass_.digit, keys_[r]));
            shared_.keys[place] = keys_[r];
            places_.set(r, place);
        }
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

    template <class Convert>
    __device__ void storeKeysAs(Convert convert) {
        Bits* const own = pass_.targets[route_.to].keys + threadIdx.x;
        forEachSortedRow([&](unsigned r) {
            const Bits code = shared_.keys[r * threads + threadIdx.x];
            const unsigned digit = pass_.digit(code);
            (own + shared_.shiftToOutput[digit])[r * threads] = convert(code);
            digits_.set(r, digit);
        });
    }

    const Pass<Bits, Value>& pass_;
    const Route& route_;
    Shared& shared_;
    unsigned index_;
    unsigned valid_;
    Bits keys_[rows];
    Packed<16, rows> places_; ///< For the values: where each loaded key went,
    Packed<8, rows> digits_;  ///< and the digit of each stored key.
    unsigned digitCount_ = 0;
    unsigned digitStart_ = 0;
    bool isSkewed_ = false;
};

/// The next tile that no block has, so that a tile only ever waits for tiles that are running.
/// Also a barrier. The last thread asks, since the first ones are busy looking back.
__device__ inline unsigned takeTile(unsigned* nextTile) {
    __shared__ unsigned tile;
    if (threadIdx.x == blockDim.x - 1) {
        tile = atomicAdd(nextTile, 1);
    }
    __syncthreads();
    return tile;
}

template <class Bits, class Value>
__global__ void __launch_bounds__(SortTuning<Bits, Value>::threads,
                                  SortTuning<Bits, Value>::blocksPerSm)
    sortPass(const __grid_constant__ Pass<Bits, Value> pass) {
    using Tile = SortTile<Bits, Value>;
    const bool hasIgnoredBits = *pass.hasIgnoredBits != 0;
    const Schedule schedule(static_cast<unsigned>(*pass.varyingDigits), pass.isInPlace);
    const unsigned number = pass.digit.shift / digitBits;
    if ((pass.onlyIfIgnoredBits && !hasIgnoredBits) || !schedule.has(number)) {
        return;
    }
    const Route route(schedule, number);
    unsigned index = takeTile(pass.nextTile);
    while (index * Tile::items < pass.size) {
        Tile tile(pass, route, index);
        tile.loadKeys();
        tile.countDigits();
        tile.countsToPlaces();
        tile.reorderKeys(!hasValues<Value> && !hasIgnoredBits);
        tile.lookBack();
        index = takeTile(pass.nextTile);
        tile.storeKeys();
        if constexpr (hasValues<Value>) {
            tile.moveValues();
        }
    }
}

} // namespace StreamCompaction::detail
