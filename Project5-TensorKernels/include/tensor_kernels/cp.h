// The CP decomposition, also called PARAFAC. tensor.h has the rules that the decompositions share.
//
//     const auto found = TensorKernels::cp(x, {5, 201, 61}, {.rank = 3});
#pragma once

#include <cstdint>

#include <tensor_kernels/tensor.h>

namespace TensorKernels {

/// With factors A, B and C, X[i, j, k] is about the sum over r of
///     weights[r] A[i, r] B[j, r] C[k, r].
/// The weights fall, and each column has length 1. Only the first factor has columns whose sum
/// is negative.
template <class T>
struct CpModel {
    std::vector<T> weights;
    std::vector<Tensor<T>> factors;
};

struct CpOptions {
    std::size_t rank = 0;       ///< From 1 to 1024.
    unsigned iterations = 2000; ///< The most for each start. An iteration updates every factor.
    double stop = 1e-8;         ///< An iteration that gains less fit than this is the last.
    unsigned starts = 1;        ///< The best is kept.
    bool startsFromSvd = true;  ///< The first does. The others are random.
    std::uint64_t seed = 565;
    ProgressHandler onProgress{};
    bool nonNegative = false; ///< No factor gets a negative entry.
};

namespace detail {
template <class T>
Decomposition<CpModel<T>> cpCall(std::span<const T> x, const Shape& shape, const CpOptions& options,
                                 Target target);
template <class T>
double consistencyCall(std::span<const T> x, const Shape& shape, const CpModel<T>& model);
} // namespace detail

/// By alternating least squares. A NaN is a missing entry, and is left out of the fit; a tensor
/// that has any is copied. An infinity is an InputError.
template <detail::RealArray X>
auto cp(const X& x, const Shape& shape, const CpOptions& options, detail::Where<X> where = {}) {
    return detail::cpCall<detail::ScalarOf<X>>(detail::viewOf(x), shape, options, where);
}

/// The model's core consistency, in percent: near 100 if its rank suits the tensor, and far less,
/// or negative, if that is too high. Missing entries take the model's values. It is NaN if the rank
/// to the power of the modes passes 2^24.
template <detail::RealArray X>
    requires GpuLab::HostArray<X>
double coreConsistency(const X& x, const Shape& shape, const CpModel<detail::ScalarOf<X>>& model) {
    return detail::consistencyCall<detail::ScalarOf<X>>(detail::viewOf(x), shape, model);
}

/// The tensor that the model stands for, computed on the CPU.
template <class T>
Tensor<T> rebuild(const CpModel<T>& model);

} // namespace TensorKernels
