#pragma once

namespace StreamCompaction::detail {

/// The predicate that the vendor's rungs keep by.
struct NonZero {
    __host__ __device__ bool operator()(int value) const { return value != 0; }
};

} // namespace StreamCompaction::detail
