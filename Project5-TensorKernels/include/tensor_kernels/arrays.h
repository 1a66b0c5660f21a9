// What the calls of this library share.
//
// Arrays hold float or double, in C order as NumPy's do, and are all in host memory or all in GPU
// memory. No output may overlap another array, and no input is ever written. A call's last argument
// is a GpuLab::Device for host arrays, and a stream for GPU ones. It returns where the work ran.
//
// Calls throw GpuLab::InputError for arrays that do not fit their shape, GpuLab::OutOfMemoryError
// for a problem that is too large, and GpuLab::DeviceError if they need a GPU and there is none.
#pragma once

#include <complex>
#include <concepts>
#include <cstddef>

#include <gpulab/arrays.h>

namespace TensorKernels {

/// `count` matrices of one size, one after the other. Each has fewer than 2^31 entries.
struct MatrixShape {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::size_t count = 1;
};

/// An iteration reached its limit. The outputs hold nothing of use.
class ConvergenceError : public GpuLab::Error {
public:
    using Error::Error;
};

namespace detail {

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

/// Either kind of Where.
struct Target {
    Target(GpuLab::Device wanted) : device(wanted) {}
    Target(GpuLab::Stream queue) : device(GpuLab::Device::Gpu), stream(queue), isResident(true) {}

    GpuLab::Device device;
    GpuLab::Stream stream = nullptr;
    bool isResident = false; ///< The arrays are in GPU memory.
};

/// The elements in either memory, so only for their address and number.
template <class A>
auto viewOf(A& array) {
    return std::span(std::data(array), std::size(array));
}

} // namespace detail
} // namespace TensorKernels
