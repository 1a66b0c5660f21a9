#pragma once

#include <cstdint>
#include <type_traits>

namespace StreamCompaction::detail {

/// The widest integer that a T is aligned for.
template <class T>
using WordOf = std::conditional_t<(alignof(T) > 2),
                                  std::conditional_t<alignof(T) == 4, std::uint32_t, std::uint64_t>,
                                  std::conditional_t<alignof(T) == 2, std::uint16_t, std::uint8_t>>;

/// An element's bytes. Kernels hold and move these, so a T needs no constructor or assignment.
template <class T>
struct Item {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a T may be one word
    static constexpr unsigned words = sizeof(T) / sizeof(WordOf<T>);

    WordOf<T> word[words];

    __host__ __device__ static Item of(const T& value) { return __builtin_bit_cast(Item, value); }
    __device__ T value() const { return __builtin_bit_cast(T, *this); }
};

} // namespace StreamCompaction::detail
