// Tile shapes of the tuned sort, measured on an H200.
#pragma once

#include "sort/key_order.h"

namespace StreamCompaction::detail {

template <unsigned Threads, unsigned Rows, unsigned BlocksPerSm, int Window = 2>
struct TileShape {
    static constexpr unsigned threads = Threads;
    static constexpr unsigned rows = Rows;
    static constexpr unsigned blocksPerSm = BlocksPerSm;
    static constexpr int window = Window; ///< Of the look-back.
};

template <class Bits, class Value>
struct Tuning {
    static constexpr unsigned words = sizeof(Bits) == 8 || sizeof(Value) == 8 ? 2 : 1;
    static constexpr bool pairs = hasValues<Value>;

    /// For a short input, whose tiles all run at once. What counts is how soon one is done.
    using Wide = TileShape<512, 8 / words, 2, 4>;

    /// Two of those are sorted sooner in one block, as one tile.
    using Double = TileShape<512, 16 / words, 1>;

    /// For a long input. A larger tile gives each digit a longer run to write and fewer tiles to
    /// look back over. These fit the 64 KB of sm_75, and for keys alone, twice into sm_86's 100.
    /// An odd count of rows keeps evenly spaced keys out of each other's banks.
    using Deep = TileShape<256, (pairs ? 47 : 36) / words, pairs ? 2 : 3>;

    /// The same where shared memory is plentiful, and registers set the limit.
    using Deepest = std::conditional_t<pairs, TileShape<256, words == 1 ? 47 : 35, 2>,
                                       TileShape<256, words == 1 ? 44 : 18, 3>>;
};

} // namespace StreamCompaction::detail
