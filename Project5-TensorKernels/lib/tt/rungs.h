// The tensor train, on either processor. Its rungs differ in their route to the leading vectors.
#pragma once

#include <tensor_kernels/tensor_train.h>

#include "tensor/leading.h"
#include "tensor/source.h"

namespace TensorKernels::detail {

/// The options have a rank for each gap between two modes.
template <class T>
TrainModel<T> ttSvd(const Source<T>& source, const TrainOptions& options, Route route);

template <class T>
double errorOf(const TrainModel<T>& model, const Source<T>& source);

} // namespace TensorKernels::detail
