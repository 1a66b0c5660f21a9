// What a rung is given. Every rung works on int, as in the course; the top CPU and GPU rungs are
// thin fronts for the templates that the library calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <gpulab/detail/parallel.h>
#include <gpulab/detail/scratch.h>
#include <stream_compaction/detail/calls.h>

namespace StreamCompaction::detail {

/// `in` and `out` have the same size, which may be 0, and do not overlap.
struct CpuJob {
    std::span<const int> in;
    std::span<int> out;
    HostScratch& scratch;
    std::uint64_t* count = nullptr; ///< A compaction puts the number of kept elements here.
    unsigned keyBits = 32;          ///< Below 32, a sort may assume 0 <= key < 2^keyBits.
};

/// The same, with every pointer into GPU memory. A rung queues its work on `stream`.
struct GpuJob {
    const int* in = nullptr;
    int* out = nullptr;
    std::size_t size = 0;
    std::uint64_t* count = nullptr;
    unsigned keyBits = 32;
    Stream stream = nullptr;
    unsigned blockSize = 256; ///< For the textbook rungs: a power of two from 32 to 1024.
};

/// The largest power of two that divides the elements' size and both addresses.
inline std::size_t alignmentOf(const Arrays& arrays) {
    const std::uintptr_t all = reinterpret_cast<std::uintptr_t>(arrays.in) |
                               reinterpret_cast<std::uintptr_t>(arrays.out) | arrays.elementBytes;
    return all & (0 - all);
}

/// Sums are taken as unsigned, which wraps around; the overflow of an int is undefined.
inline const unsigned* asUnsigned(const int* array) {
    return reinterpret_cast<const unsigned*>(array);
}

inline unsigned* asUnsigned(int* array) {
    return reinterpret_cast<unsigned*>(array);
}

} // namespace StreamCompaction::detail
