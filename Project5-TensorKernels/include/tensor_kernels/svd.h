// The singular value decomposition. arrays.h has the rules that all calls share.
//
//     TensorKernels::svd(a, {.rows = 64, .columns = 64, .count = 1000}, u, s, vt);
//
// A NaN, an infinity or a result that overflows is an InputError, and a solver that does not
// converge a ConvergenceError. On GPU arrays the calls therefore wait for the stream.
#pragma once

#include <cstdint>
#include <optional>

#include <tensor_kernels/arrays.h>

namespace TensorKernels {

struct Truncation {
    std::size_t rank = 0;    ///< From 1 to the smaller of the matrix's sizes.
    unsigned iterations = 4; ///< More help where the singular values fall off slowly.
    std::uint64_t seed = 565;
};

namespace detail {
template <class T>
GpuLab::Device svdCall(std::span<const T> a, MatrixShape shape,
                       std::optional<Truncation> truncation, std::span<T> u, std::span<T> s,
                       std::span<T> vt, Target target);
} // namespace detail

/// A = U diag(s) Vt for each matrix, of any rank. With k the smaller of its sizes, U is rows x k,
/// s has k values from the largest down, and Vt is k x columns. The error in each value is at most
/// a few times the rounding error in the largest, times the root of the longer side.
template <detail::RealArray A, detail::Beside<A> U, detail::Beside<A> S, detail::Beside<A> Vt>
GpuLab::Device svd(const A& a, MatrixShape shape, U&& u, S&& s, Vt&& vt,
                   detail::Where<A> where = {}) {
    using detail::viewOf;
    return detail::svdCall<detail::ScalarOf<A>>(viewOf(a), shape, {}, viewOf(u), viewOf(s),
                                                viewOf(vt), where);
}

/// The same with k = rank, from a random sketch of each matrix. It is exact to rounding if the
/// matrix has no higher rank than that. Otherwise the values err on the low side.
template <detail::RealArray A, detail::Beside<A> U, detail::Beside<A> S, detail::Beside<A> Vt>
GpuLab::Device truncatedSvd(const A& a, MatrixShape shape, Truncation truncation, U&& u, S&& s,
                            Vt&& vt, detail::Where<A> where = {}) {
    using detail::viewOf;
    return detail::svdCall<detail::ScalarOf<A>>(viewOf(a), shape, truncation, viewOf(u), viewOf(s),
                                                viewOf(vt), where);
}

} // namespace TensorKernels
