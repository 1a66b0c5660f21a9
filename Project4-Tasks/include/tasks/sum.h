// The sum of an array, and of two arrays element by element, for int32, int64, float and double.
//
//     const std::int64_t total = Tasks::sum(counts);
//     Tasks::add(a, b, c);
//
// Integer results are exact, or report that they overflowed. A floating-point sum is carried in two
// doubles, so it is as good as one in twice their precision, and the same array on the same device
// gives the same bits. Calls throw GpuLab::InputError for sizes that do not match, and
// GpuLab::DeviceError if they need a GPU and there is none.
#pragma once

#include <concepts>
#include <cstdint>

#include <gpulab/arrays.h>

namespace Tasks {

template <class T>
concept Number = std::same_as<T, std::int32_t> || std::same_as<T, std::int64_t> ||
                 std::same_as<T, float> || std::same_as<T, double>;

struct IntegerSum {
    std::int64_t value = 0;
    std::uint64_t overflowed = 0; ///< 1 if the true sum does not fit. Those on the way need not.
};

/// What a sum of T leaves in GPU memory.
template <Number T>
using SumOf = std::conditional_t<std::integral<T>, IntegerSum, double>;

namespace detail {
template <Number T>
struct Arithmetic {
    template <class U>
    using OnGpu = GpuLab::DeviceSpan<U>;
    using Total = std::conditional_t<std::integral<T>, std::int64_t, double>;

    static Total sum(std::span<const T> values, GpuLab::Device device);
    static void sum(OnGpu<const T> values, OnGpu<SumOf<T>> result, GpuLab::Stream stream);
    static void add(std::span<const T> a, std::span<const T> b, std::span<T> out,
                    GpuLab::Device device);
    static void add(OnGpu<const T> a, OnGpu<const T> b, OnGpu<T> out, OnGpu<bool> overflowed,
                    GpuLab::Stream stream);
};

template <class A>
using ArithmeticOf = Arithmetic<GpuLab::ElementOf<A>>;
} // namespace detail

/// An int64 or a double. Throws InputError if integers overflow. Auto is the CPU, whose cores read
/// memory faster than the bus carries it.
template <GpuLab::HostArray A>
auto sum(const A& values, GpuLab::Device device = GpuLab::Device::Auto) {
    return detail::ArithmeticOf<A>::sum(std::span(std::data(values), std::size(values)), device);
}

/// Queues the sum on `stream`, and neither waits nor, once warm, allocates. `result` has one
/// element.
template <GpuLab::DeviceArray A>
void sum(const A& values, GpuLab::DeviceSpan<SumOf<GpuLab::ElementOf<A>>> result,
         GpuLab::Stream stream = nullptr) {
    detail::ArithmeticOf<A>::sum({GpuLab::detail::dataOf(values), values.size()}, result, stream);
}

/// out[i] = a[i] + b[i]. `out` may be `a` or `b`, but not overlap them otherwise. If integers
/// overflow, throws InputError with the index, and `out` is unchanged. Auto is the CPU.
template <GpuLab::HostArray A, GpuLab::HostArray B, GpuLab::HostArray Out>
void add(const A& a, const B& b, Out&& out, GpuLab::Device device = GpuLab::Device::Auto) {
    detail::ArithmeticOf<A>::add(std::span(std::data(a), std::size(a)),
                                 {std::data(b), std::size(b)}, {std::data(out), std::size(out)},
                                 device);
}

/// Queues the same for floating-point arrays in GPU memory.
template <GpuLab::DeviceArray A, GpuLab::DeviceArray B, GpuLab::DeviceArray Out>
    requires std::floating_point<GpuLab::ElementOf<A>>
void add(const A& a, const B& b, Out&& out, GpuLab::Stream stream = nullptr) {
    detail::ArithmeticOf<A>::add({GpuLab::detail::dataOf(a), a.size()},
                                 {GpuLab::detail::dataOf(b), b.size()},
                                 {GpuLab::detail::dataOf(out), out.size()}, {}, stream);
}

/// And for integers. `overflowed` has one element, which says whether any result wrapped around.
template <GpuLab::DeviceArray A, GpuLab::DeviceArray B, GpuLab::DeviceArray Out>
    requires std::integral<GpuLab::ElementOf<A>>
void add(const A& a, const B& b, Out&& out, GpuLab::DeviceSpan<bool> overflowed,
         GpuLab::Stream stream = nullptr) {
    detail::ArithmeticOf<A>::add({GpuLab::detail::dataOf(a), a.size()},
                                 {GpuLab::detail::dataOf(b), b.size()},
                                 {GpuLab::detail::dataOf(out), out.size()}, overflowed, stream);
}

} // namespace Tasks
