// The Tucker decomposition. tensor.h has the rules that the decompositions share.
//
//     const auto found = TensorKernels::tucker(x, {512, 512, 512}, {.tolerance = 1e-6});
#pragma once

#include <tensor_kernels/tensor.h>

namespace TensorKernels {

/// X[i, j, k] is about the sum over p, q and r of core[p, q, r] factors[0][i, p] factors[1][j, q]
/// factors[2][k, r]. Each factor has orthonormal columns.
template <class T>
struct TuckerModel {
    Tensor<T> core;
    std::vector<Tensor<T>> factors;
};

/// Give ranks, a tolerance, or both. With both, the ranks are limits.
struct TuckerOptions {
    /// One for each mode, or one for all. A rank that could add nothing is lowered: one above its
    /// mode's size, or above the product of the others.
    Shape ranks{};
    /// The error to stay within, from 0 to below 1. Rounding leaves about 1e-14 in doubles, and
    /// 1e-6 in floats.
    std::optional<double> tolerance{};
    unsigned iterations = 0; ///< The most sweeps of HOOI, which improve the fit at the same ranks.
    double stop = 1e-8;      ///< A sweep that gains less fit than this is the last.
    ProgressHandler onProgress{};
};

namespace detail {
template <class T>
Decomposition<TuckerModel<T>> tuckerCall(std::span<const T> x, const Shape& shape,
                                         const TuckerOptions& options, Target target);
} // namespace detail

/// By the sequentially truncated HOSVD. An infinity is an InputError. A NaN is a missing entry, and
/// is left out of the fit. A tensor that has any is copied, needs ranks and no tolerance, and gets
/// sweeps of HOOI: with `iterations` of 0, up to 500.
template <detail::RealArray X>
auto tucker(const X& x, const Shape& shape, const TuckerOptions& options,
            detail::Where<X> where = {}) {
    return detail::tuckerCall<detail::ScalarOf<X>>(detail::viewOf(x), shape, options, where);
}

/// The tensor that the model stands for, computed on the CPU.
template <class T>
Tensor<T> rebuild(const TuckerModel<T>& model);

} // namespace TensorKernels
