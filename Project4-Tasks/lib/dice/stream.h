// A seed's endless row of dice. Trial t of n dice takes those from t * n on, whoever rolls them.
//
// A die needs under three bits, so a random word gives nine. Read as a fraction and multiplied by
// 6, its whole part is a die, and what is left gives the next. 2^32 is no multiple of 6^9, so some
// nines would have one word more than others; those extra words are drawn again (Lemire, 2019).
#pragma once

#include <gpulab/philox.h>

namespace Tasks::detail {

inline constexpr unsigned dicePerWord = 9;
inline constexpr unsigned dicePerBlock = 4 * dicePerWord;
inline constexpr std::uint32_t ninesOfDice = 10'077'696; // 6^9

GPULAB_HOST_DEVICE inline bool isExtraWord(std::uint32_t word) {
    return word * ninesOfDice < (std::uint64_t{1} << 32) % ninesOfDice;
}

/// The words of the dice from 36 * index on. An extra word gives way to the one at its place in the
/// seed's next stream.
GPULAB_HOST_DEVICE inline GpuLab::PhiloxBlock fairWords(std::uint64_t seed, std::uint64_t index) {
    GpuLab::PhiloxBlock block = GpuLab::philox(seed, 0, index);
    const auto hasExtra = [&] {
        bool any = false;
        for (const std::uint32_t word : block.word) {
            any |= isExtraWord(word);
        }
        return any;
    };
    for (std::uint32_t stream = 1; hasExtra(); ++stream) {
        const GpuLab::PhiloxBlock again = GpuLab::philox(seed, stream, index);
        for (unsigned k = 0; k < 4; ++k) {
            block.word[k] = isExtraWord(block.word[k]) ? again.word[k] : block.word[k];
        }
    }
    return block;
}

/// The next die of a word, from 0 to 5.
GPULAB_HOST_DEVICE inline unsigned takeDie(std::uint32_t& word) {
    const auto product = GpuLab::detail::multiplyWide(word, 6);
    word = product.low;
    return product.high;
}

} // namespace Tasks::detail
