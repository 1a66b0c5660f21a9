// A radix sort orders unsigned bit patterns. KeyOrder maps the patterns of any key type, one to
// one, to codes whose unsigned order is the order wanted.
#pragma once

#include <limits>
#include <type_traits>

#include <gpulab/detail/host_device.h>

namespace StreamCompaction::detail {

template <class Bits>
struct KeyOrder {
    static constexpr unsigned width = 8 * sizeof(Bits);
    static constexpr Bits signBit = Bits{1} << (width - 1);

    Bits flipAlways = 0;      ///< The sign bit, so that negative keys come first.
    Bits flipIfNegative = 0;  ///< A float's other bits: a larger magnitude is a smaller key.
    Bits rotation = 0;        ///< Wraps the NaNs with a sign bit from the bottom round to the top.
    unsigned keyBits = width; ///< Only this many low bits of a code count.

    /// For keys of type T. Fewer bits than T has are compared as an unsigned number.
    template <class T>
    static constexpr KeyOrder of(unsigned keyBits = width) {
        static_assert(sizeof(T) == sizeof(Bits));
        if constexpr (std::is_floating_point_v<T>) {
            const Bits nanPatterns = (Bits{1} << (std::numeric_limits<T>::digits - 1)) - 1;
            return {signBit, signBit - 1, nanPatterns, width};
        } else {
            return {std::is_signed_v<T> && keyBits == width ? signBit : Bits{0}, 0, 0, keyBits};
        }
    }

    /// The opposite order: each code's complement, and ~(x - r) is ~x + r.
    constexpr KeyOrder reversed() const {
        return {flipAlways ^ mask(), flipIfNegative, Bits{0} - rotation, keyBits};
    }

    GPULAB_HOST_DEVICE constexpr Bits encode(Bits key) const {
        return (flipMagnitude(key) ^ flipAlways) - rotation;
    }

    GPULAB_HOST_DEVICE constexpr Bits decode(Bits code) const {
        return flipMagnitude((code + rotation) ^ flipAlways);
    }

    /// The bits of a code that count.
    GPULAB_HOST_DEVICE constexpr Bits mask() const {
        return keyBits == width ? ~Bits{0} : (Bits{1} << keyBits) - 1;
    }

private:
    GPULAB_HOST_DEVICE constexpr Bits flipMagnitude(Bits key) const {
        return key ^ ((Bits{0} - (key >> (width - 1))) & flipIfNegative);
    }
};

inline constexpr unsigned digitBits = 8;
inline constexpr unsigned radix = 1U << digitBits;

/// The part of a code that one pass sorts by.
struct Digit {
    unsigned shift;
    unsigned mask;

    template <class Bits>
    GPULAB_HOST_DEVICE static constexpr Digit ofPass(const KeyOrder<Bits>& order, unsigned pass) {
        const unsigned shift = pass * digitBits;
        return {shift, static_cast<unsigned>(order.mask() >> shift) & (radix - 1)};
    }

    template <class Bits>
    GPULAB_HOST_DEVICE constexpr unsigned operator()(Bits code) const {
        return static_cast<unsigned>(code >> shift) & mask;
    }
};

/// Takes the place of the value type when keys are sorted alone.
struct NoValue {};

template <class Value>
inline constexpr bool hasValues = !std::is_same_v<Value, NoValue>;

} // namespace StreamCompaction::detail
