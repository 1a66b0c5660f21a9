// What the scans add with, and what the compactions keep by, on either processor.
#pragma once

#include <cstddef>
#include <type_traits>

#include <gpulab/detail/host_device.h>

namespace StreamCompaction::detail {

/// Integers are added as unsigned, which wraps around.
struct Plus {
    template <class T>
    GPULAB_HOST_DEVICE T operator()(T left, T right) const {
        if constexpr (std::is_integral_v<T>) {
            using Bits = std::make_unsigned_t<T>;
            return static_cast<T>(static_cast<Bits>(left) + static_cast<Bits>(right));
        } else {
            return left + right;
        }
    }
};

// A compaction asks keep(element, index).

/// For a number's bit pattern. Of a float, all bits but the sign are significant.
template <class Bits>
struct IsNotZero {
    Bits significant;

    GPULAB_HOST_DEVICE bool operator()(Bits bits, std::size_t) const {
        return (bits & significant) != 0;
    }
};

template <class Flag>
struct IsFlagged {
    const Flag* flags;

    template <class T>
    GPULAB_HOST_DEVICE bool operator()(const T&, std::size_t index) const {
        return static_cast<bool>(flags[index]);
    }
};

/// What becomes of the elements that are not kept.
enum class Rest { Dropped, Appended };

} // namespace StreamCompaction::detail
