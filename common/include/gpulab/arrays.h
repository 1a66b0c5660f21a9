// What the library's calls accept as an array, so that a caller can pass a container as it is.
#pragma once

#include <concepts>
#include <span>
#include <type_traits>
#include <utility>

#include <gpulab/buffer.h>
#include <gpulab/device_span.h>

namespace GpuLab {
namespace detail {
template <class A>
inline constexpr bool isDeviceArray = false;
template <class T>
inline constexpr bool isDeviceArray<DeviceSpan<T>> = true;
template <class T>
inline constexpr bool isDeviceArray<DeviceBuffer<T>> = true;

/// As thrust::device_ptr is. Thrust's pointers for other memory name their system too.
template <class P>
inline constexpr bool hasOneParameter = false;
template <template <class> class P, class T>
inline constexpr bool hasOneParameter<P<T>> = true;

/// Thrust's pointers to GPU memory are classes that wrap a plain one.
template <class A>
concept HasWrappedPointer = requires(A& array) {
    { *array.data().get() };
    array.size();
    requires hasOneParameter<decltype(array.data())>;
};

template <class A>
auto* dataOf(A& array) {
    if constexpr (HasWrappedPointer<A>) {
        return array.data().get();
    } else {
        return std::data(array);
    }
}

template <class A>
using Pointee = std::remove_pointer_t<decltype(dataOf(std::declval<A&>()))>;
} // namespace detail

/// A DeviceSpan, a DeviceBuffer or a thrust::device_vector.
template <class A>
concept DeviceArray = detail::isDeviceArray<std::remove_cvref_t<A>> || detail::HasWrappedPointer<A>;

/// Contiguous host memory: std::span, std::vector, std::array, a C array, a PinnedBuffer.
template <class A>
concept HostArray = !DeviceArray<A> && requires(A& array) {
    std::data(array);
    std::size(array);
};

template <class A>
using ElementOf = std::remove_const_t<detail::Pointee<A>>;

/// `To` can be written, and holds the same type as `From`.
template <class To, class From>
concept OutputFor = std::same_as<detail::Pointee<To>, ElementOf<From>>;

} // namespace GpuLab
