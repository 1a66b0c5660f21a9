#pragma once

namespace StreamCompaction::detail {

/// `Size` numbers of `Width` bits, several to a register. Index it only in unrolled loops: an index
/// that is not known when compiling would move it to memory.
template <unsigned Width, unsigned Size>
struct Packed {
    static constexpr unsigned perWord = 32 / Width;

    static constexpr unsigned wordCount = (Size + perWord - 1) / perWord;

    unsigned words[wordCount]{};

    /// Once for each index.
    __device__ void set(unsigned index, unsigned value) {
        words[index / perWord] |= value << (index % perWord * Width);
    }

    __device__ unsigned operator[](unsigned index) const {
        return (words[index / perWord] >> (index % perWord * Width)) & ((1U << Width) - 1);
    }

    __device__ unsigned sum() const {
        unsigned total = 0;
#pragma unroll
        for (unsigned index = 0; index < Size; ++index) {
            total += (*this)[index];
        }
        return total;
    }
};

} // namespace StreamCompaction::detail
