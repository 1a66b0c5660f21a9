// Which passes a sort makes. A digit that is the same in all keys needs none.
#pragma once

#include <gpulab/detail/host_device.h>

namespace StreamCompaction::detail {

/// The passes go back and forth between a spare array and the output, and end in the output. In
/// place the first cannot write to the output, so an odd number gains one that only copies.
class Schedule {
public:
    /// Bit p of `varying` is set if the keys differ in digit p.
    GPULAB_HOST_DEVICE constexpr Schedule(unsigned varying, bool isInPlace)
        : passes_(varying == 0 ? 1 : varying) {
        if (isInPlace && isOdd(passes_)) {
            passes_ |= passes_ + 1; // The lowest that was left out.
        }
    }

    GPULAB_HOST_DEVICE constexpr bool has(unsigned pass) const {
        return (passes_ >> pass & 1) != 0;
    }
    GPULAB_HOST_DEVICE constexpr bool isFirst(unsigned pass) const {
        return (passes_ & ((1U << pass) - 1)) == 0;
    }
    GPULAB_HOST_DEVICE constexpr bool isLast(unsigned pass) const { return passes_ >> pass == 1; }
    GPULAB_HOST_DEVICE constexpr bool endsInOutput(unsigned pass) const {
        return isOdd(passes_ >> pass);
    }

private:
    // Of the number of set bits, among the lowest eight.
    GPULAB_HOST_DEVICE static constexpr bool isOdd(unsigned bits) {
        bits ^= bits >> 4;
        bits ^= bits >> 2;
        return ((bits ^ bits >> 1) & 1) != 0;
    }

    unsigned passes_;
};

} // namespace StreamCompaction::detail
