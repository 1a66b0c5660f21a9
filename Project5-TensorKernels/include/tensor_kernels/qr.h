// The thin QR factorisation. arrays.h has the rules that all calls share.
//
//     TensorKernels::qr(a, {.rows = 100000, .columns = 64}, q, r);
#pragma once

#include <tensor_kernels/arrays.h>

namespace TensorKernels {

namespace detail {
template <class T>
GpuLab::Device qrCall(std::span<const T> a, MatrixShape shape, std::span<T> q, std::span<T> r,
                      Target target);
} // namespace detail

/// A = Q R for each matrix, of any rank. With k the smaller of its sizes, Q is rows x k with
/// orthonormal columns, and R is k x columns and upper triangular, with no negative diagonal entry.
/// A NaN, an infinity or an R that overflows is an InputError. On GPU arrays the call therefore
/// waits for the stream.
template <detail::RealArray A, detail::Beside<A> Q, detail::Beside<A> R>
GpuLab::Device qr(const A& a, MatrixShape shape, Q&& q, R&& r, detail::Where<A> where = {}) {
    using detail::viewOf;
    return detail::qrCall<detail::ScalarOf<A>>(viewOf(a), shape, viewOf(q), viewOf(r), where);
}

} // namespace TensorKernels
