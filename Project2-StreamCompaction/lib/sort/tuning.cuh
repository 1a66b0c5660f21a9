// Tile shapes of the tuned sort, measured on an H200.
#pragma once

#include "sort/key_order.h"

namespace StreamCompaction::detail {

template <class Bits, class Value>
inline constexpr unsigned wordsOfWidest = sizeof(Bits) == 8 || sizeof(Value) == 8 ? 2 : 1;

/// For a long input. A larger tile gives each digit a longer run to write and fewer tiles to look
/// back over; registers and shared memory set the limit.
template <class Bits, class Value>
struct DeepTile {
    static constexpr unsigned threads = 256;
    // Keys alone give up 3% on the H200, so that two tiles fit the 100 KB of sm_86 and sm_89.
    static constexpr unsigned rows = (hasValues<Value> ? 48 : 38) / wordsOfWidest<Bits, Value>;
    static constexpr unsigned blocksPerSm = hasValues<Value> ? 2 : 3;
    static constexpr int window = 4;
};

/// For a short input, whose tiles all run at once. What counts is how soon one is done.
template <class Bits, class Value>
struct WideTile {
    static constexpr unsigned threads = 512;
    static constexpr unsigned rows = 16 / wordsOfWidest<Bits, Value>;
    static constexpr unsigned blocksPerSm = 1;
    static constexpr int window = 16;
};

} // namespace StreamCompaction::detail
