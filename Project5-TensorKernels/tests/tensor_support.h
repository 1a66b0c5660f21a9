#pragma once

#include "driver/tensor_problem.h"
#include "support.h"

namespace TensorKernels::Driver {

/// The model is well formed, and its error, taken entry by entry, is as given and within `bound`.
template <class T, class Model>
testing::AssertionResult fitsWithin(const Decomposition<Model>& found, const Tensor<T>& x,
                                    double bound) {
    if (const std::string flaw = flawOf(found.model, x.shape); !flaw.empty()) {
        return testing::AssertionFailure() << flaw;
    }
    double norm = 0;
    double distance = 0;
    for (std::size_t i = 0; i < x.values.size(); ++i) {
        if (!std::isnan(x.values[i])) {
            norm = std::hypot(norm, x.values[i]);
            distance =
                std::hypot(distance, x.values[i] - entryOf(found.model, indexOf(i, x.shape)));
        }
    }
    const double error = distance == 0 ? 0 : distance / norm;
    if (error <= bound && std::abs(error - found.error) <= 30 * detail::epsilonOf<T>) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << detail::describeSizes(x.shape) << ": the error is "
                                       << error << ", and is given as " << found.error;
}

template <class T>
Tensor<T> times(Tensor<T> tensor, T factor) {
    std::ranges::transform(tensor.values, tensor.values.begin(), [=](T x) { return x * factor; });
    return tensor;
}

inline Tensor<double> constant(const Shape& shape, double value) {
    return {shape, Doubles(detail::productOf(shape), value)};
}

/// Modes of size 1, a long mode at each place, and the most modes.
inline std::vector<Shape> awkwardShapes() {
    return {{1, 1, 1},  {1, 9, 8},  {9, 1, 8},  {9, 8, 1},      {1, 1, 40},
            {70, 2, 3}, {2, 70, 3}, {2, 3, 70}, {33, 3, 3, 35}, {2, 3, 2, 1, 3, 2, 2, 3}};
}

} // namespace TensorKernels::Driver
