// What lets one call take either precision, in either memory.
#pragma once

#include <complex>
#include <concepts>

#include <gpulab/arrays.h>
#include <gpulab/detail/target.h>

namespace TensorKernels::detail {

template <class T>
struct RealOf {
    using Type = T;
};
template <class T>
struct RealOf<std::complex<T>> {
    using Type = T;
};

/// The float or double of an array of real or complex numbers.
template <class A>
using ScalarOf = typename RealOf<GpuLab::ElementOf<A>>::Type;

template <class A>
concept RealArray =
    std::same_as<GpuLab::ElementOf<A>, float> || std::same_as<GpuLab::ElementOf<A>, double>;

/// B has the precision of A, and lies in the same kind of memory.
template <class B, class A>
concept Beside =
    std::same_as<ScalarOf<A>, ScalarOf<B>> && GpuLab::DeviceArray<A> == GpuLab::DeviceArray<B>;

template <class A>
using Where = std::conditional_t<GpuLab::DeviceArray<A>, GpuLab::Stream, GpuLab::Device>;

using GpuLab::detail::Target;

/// The elements in either memory, so only for their address and number.
template <class A>
auto viewOf(A& array) {
    return std::span(GpuLab::detail::dataOf(array), std::size(array));
}

} // namespace TensorKernels::detail
