// The matrix product. arrays.h has the rules that all calls share.
//
//     TensorKernels::matmul(a, b, {.m = 300, .n = 200, .k = 100}, c);
#pragma once

#include <tensor_kernels/arrays.h>

namespace TensorKernels {

/// C is m x n. A is m x k, or k x m if it is to be transposed. B is k x n, or n x k.
struct ProductShape {
    std::size_t m = 0;
    std::size_t n = 0;
    std::size_t k = 0;
    bool transposeA = false;
    bool transposeB = false;
};

namespace detail {
template <class T>
GpuLab::Device matmulCall(std::span<const T> a, std::span<const T> b, ProductShape shape,
                          std::span<T> c, Target target);
} // namespace detail

/// C = A B, in the full precision of the type. A NaN or an infinity in a host array is an
/// InputError. On GPU arrays the call does not wait, and such a value spreads into C.
template <detail::RealArray A, detail::Beside<A> B, detail::Beside<A> C>
GpuLab::Device matmul(const A& a, const B& b, ProductShape shape, C&& c,
                      detail::Where<A> where = {}) {
    using detail::viewOf;
    return detail::matmulCall<detail::ScalarOf<A>>(viewOf(a), viewOf(b), shape, viewOf(c), where);
}

} // namespace TensorKernels
