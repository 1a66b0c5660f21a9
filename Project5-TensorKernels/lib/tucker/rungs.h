// The rungs of the Tucker decomposition. Each runs on either processor.
#pragma once

#include <tensor_kernels/tucker.h>

#include "tensor/leading.h"
#include "tensor/two_parts.h"

namespace TensorKernels::detail {

/// A model whose core is still where the tensor is.
template <class T>
struct PlacedTucker {
    PlacedTensor<T> core;
    std::vector<Tensor<T>> factors;

    TuckerModel<T> onHost(std::vector<T> room = {}) && {
        return {core.onHost(std::move(room)), std::move(factors)};
    }
};

/// The ranks are limits, as in TuckerOptions.
template <class T>
TuckerModel<T> classicHosvd(const Source<T>& source, const Shape& ranks,
                            std::optional<double> tolerance);

/// The options have a rank for each mode, which is not above its size.
template <class T>
PlacedTucker<T> sequentialHosvd(const Source<T>& source, const TuckerOptions& options, Route route);

/// Improves a model whose error is known.
template <class T>
void sweepByHooi(const Source<T>& source, const TuckerOptions& options,
                 Decomposition<TuckerModel<T>>& found);

/// For a tensor with missing entries. The options have a rank for each mode.
template <class T>
Decomposition<TuckerModel<T>> fitAroundGaps(const TensorCall& call, const Source<T>& source,
                                            const TuckerOptions& options);

template <class T>
TwoParts<T> partsOf(const PlacedTucker<T>& model, Place place);

template <class T>
double errorOf(const PlacedTucker<T>& model, const Source<T>& source);
template <class T>
double errorOf(const TuckerModel<T>& model, const Source<T>& source) {
    return errorOf<T>(PlacedTucker<T>{{model.core, source.place()}, model.factors}, source);
}

/// The modes, from the lowest cost(mode) up.
Shape modesBy(std::size_t count, const std::function<double(std::size_t)>& cost);

} // namespace TensorKernels::detail
