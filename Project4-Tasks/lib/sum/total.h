// Running totals that lose nothing, or next to nothing, and can be merged.
#pragma once

#include <cmath>

#include <gpulab/detail/host_device.h>
#include <tasks/sum.h>

namespace Tasks::detail {

/// 128 bits, which no array that fits in memory can overflow.
struct IntegerTotal {
    std::uint64_t low = 0;
    std::int64_t high = 0;

    GPULAB_HOST_DEVICE void merge(const IntegerTotal& other) {
        low += other.low;
        high += other.high + (low < other.low ? 1 : 0);
    }
    GPULAB_HOST_DEVICE void add(std::int64_t value) {
        merge({static_cast<std::uint64_t>(value), value >> 63});
    }
    GPULAB_HOST_DEVICE IntegerSum result() const {
        const auto value = static_cast<std::int64_t>(low);
        return {value, high != value >> 63 ? 1U : 0U};
    }
};

/// A sum, and the sum of its rounding errors, each of which Knuth's two-sum finds exactly.
struct FloatTotal {
    double high = 0;
    double low = 0;

    GPULAB_HOST_DEVICE void add(double value) {
        const double sum = high + value;
        const double taken = sum - high;
        low += (high - (sum - taken)) + (value - taken);
        high = sum;
    }
    GPULAB_HOST_DEVICE void merge(const FloatTotal& other) {
        add(other.high);
        low += other.low;
    }
    /// After an infinity the errors are NaN.
    GPULAB_HOST_DEVICE double result() const {
        return fabs(high) < GpuLab::detail::infinity ? high + low : high;
    }
};

template <Number T>
using TotalOf = std::conditional_t<std::integral<T>, IntegerTotal, FloatTotal>;

} // namespace Tasks::detail
