// The tensor-train decomposition. tensor.h has the rules that the decompositions share.
//
//     const auto found = TensorKernels::tensorTrain(x, {20, 20, 20, 20}, {.ranks = {4, 8, 4}});
#pragma once

#include <tensor_kernels/tensor.h>

namespace TensorKernels {

/// X[i, j, k] is about the product of the matrices cores[0][:, i, :], cores[1][:, j, :] and
/// cores[2][:, k, :]. The first has one row, and the last one column.
template <class T>
struct TrainModel {
    std::vector<Tensor<T>> cores;
};

/// Give ranks, a tolerance, or both. With both, the ranks are limits.
struct TrainOptions {
    /// One for each gap between two modes, or one for all. A rank is lowered to the smaller side of
    /// the matrix that it cuts.
    Shape ranks{};
    /// The error to stay within, from 0 to below 1. Rounding leaves about 1e-14 in doubles, and
    /// 1e-6 in floats.
    std::optional<double> tolerance{};
    ProgressHandler onProgress{};
};

namespace detail {
template <class T>
Decomposition<TrainModel<T>> trainCall(std::span<const T> x, const Shape& shape,
                                       const TrainOptions& options, Target target);
} // namespace detail

/// By TT-SVD, which does not iterate. A NaN or an infinity is an InputError.
template <detail::RealArray X>
auto tensorTrain(const X& x, const Shape& shape, const TrainOptions& options,
                 detail::Where<X> where = {}) {
    return detail::trainCall<detail::ScalarOf<X>>(detail::viewOf(x), shape, options, where);
}

/// The tensor that the model stands for, computed on the CPU.
template <class T>
Tensor<T> rebuild(const TrainModel<T>& model);

} // namespace TensorKernels
