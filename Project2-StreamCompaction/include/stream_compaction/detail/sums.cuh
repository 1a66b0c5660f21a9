// What a scan's kernel knows of its operator, and sums by one across a warp. Either kind of
// operator has a type Sum, whose zero bytes are the sum of nothing.
#pragma once

#include <cstring>

#include <gpulab/detail/warp.cuh>
#include <stream_compaction/detail/calls.h>
#include <stream_compaction/detail/functions.h>
#include <stream_compaction/detail/item.cuh>

namespace StreamCompaction::detail {

/// Any associative operator. It need have no identity, so a sum says whether it is of anything.
template <class T, class Op>
struct Operation {
    static constexpr bool commutes = false;

    struct Sum {
        Item<T> item;
        WordOf<T> isSome;
    };

    Op op;

    __host__ __device__ static Sum sumOf(const Item<T>& item, bool exists) {
        return {item, exists};
    }
    __device__ static Item<T> itemOf(const Sum& sum) { return sum.item; }

    __device__ Sum operator()(const Sum& left, const Sum& right) const {
        if (!left.isSome || !right.isSome) {
            return left.isSome ? left : right;
        }
        Op own = op; // Its call need not be const.
        return {Item<T>::of(static_cast<T>(own(left.item.value(), right.item.value()))), 1};
    }
};

/// Numbers can be added in any order, and the zeros past an array's end do no harm.
template <class T>
struct Operation<T, Plus> {
    static constexpr bool commutes = true;

    using Sum = T;

    Plus op;

    __host__ __device__ static T sumOf(const Item<T>& item, bool) {
        return __builtin_bit_cast(T, item);
    }
    __device__ static Item<T> itemOf(T sum) { return Item<T>::of(sum); }
    __device__ T operator()(T left, T right) const { return op(left, right); }
};

/// Sends a sum of any size between lanes, 32 bits at a time.
template <class Sum, class Shuffle>
__device__ Sum shuffled(Sum sum, Shuffle shuffle) {
    unsigned words[(sizeof(Sum) + 3) / 4]{};
    memcpy(words, &sum, sizeof(Sum));
#pragma unroll
    for (unsigned& word : words) {
        word = shuffle(word);
    }
    memcpy(&sum, words, sizeof(Sum));
    return sum;
}

template <class Sum>
__device__ Sum fromLaneBelow(const Sum& sum, unsigned distance) {
    return shuffled(sum, [=](unsigned word) { return __shfl_up_sync(allLanes, word, distance); });
}

/// The sum of all lanes' values, in every lane. To keep the operands' order, neighbours go first.
template <class Sum, class Add>
__device__ Sum warpTotal(Sum sum, const Add& add) {
#pragma unroll
    for (unsigned step = 1; step < warpLanes; step *= 2) {
        const unsigned distance = Add::commutes ? warpLanes / 2 / step : step;
        const Sum other = shuffled(sum, [=](unsigned word) {
            return __shfl_xor_sync(allLanes, word, static_cast<int>(distance));
        });
        const bool isUpper = !Add::commutes && (laneIndex() & distance) != 0;
        sum = add(isUpper ? other : sum, isUpper ? sum : other);
    }
    return sum;
}

/// The sum of the values of the lanes below, and then this one's.
template <class Sum, class Add>
__device__ Sum warpRunningTotal(Sum sum, const Add& add) {
#pragma unroll
    for (unsigned distance = 1; distance < warpLanes; distance *= 2) {
        const Sum below = fromLaneBelow(sum, distance);
        if (laneIndex() >= distance) {
            sum = add(below, sum);
        }
    }
    return sum;
}

} // namespace StreamCompaction::detail
