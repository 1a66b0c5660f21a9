// Tensors that are planted from a random model, and single entries of a model by its definition.
#pragma once

#include <tensor_kernels/cp.h>
#include <tensor_kernels/tensor_train.h>
#include <tensor_kernels/tucker.h>

#include "driver/test_matrices.h"

namespace TensorKernels::Driver {

/// Each entry is uniform in (-1, 1). Different streams are independent.
template <class T>
Tensor<T> randomTensor(const Shape& shape, std::uint64_t seed, std::uint64_t stream);

/// The weights fall evenly from 2 towards 1, and the columns keep their random lengths.
template <class T>
CpModel<T> randomCp(const Shape& shape, std::size_t rank, std::uint64_t seed);
template <class T>
TuckerModel<T> randomTuckerOf(const Shape& shape, const Shape& ranks, std::uint64_t seed);
template <class T>
TuckerModel<T> randomTucker(const Shape& shape, std::size_t rank, std::uint64_t seed) {
    return randomTuckerOf<T>(shape, Shape(shape.size(), rank), seed);
}
template <class T>
TrainModel<T> randomTrain(const Shape& shape, std::size_t rank, std::uint64_t seed);

/// 1 / (1 + i + j + ...), whose singular values fall steadily to rounding.
template <class T>
Tensor<T> hilbertTensor(const Shape& shape);

/// Adds uniform noise, with a norm of `level` times the tensor's.
template <class T>
Tensor<T> withNoise(Tensor<T> tensor, double level, std::uint64_t seed);

/// Each entry becomes NaN with that chance.
template <class T>
Tensor<T> withGaps(Tensor<T> tensor, double share, std::uint64_t seed);

/// Of the entry at that place in C order.
Shape indexOf(std::size_t place, const Shape& shape);

template <class T>
double entryOf(const CpModel<T>& model, const Shape& index);
template <class T>
double entryOf(const TuckerModel<T>& model, const Shape& index);
template <class T>
double entryOf(const TrainModel<T>& model, const Shape& index);

/// entryOf() for many entries of a model, which must outlive it. A Tucker model's first mode is
/// contracted once for all.
using Entries = std::function<double(const Shape&)>;
template <class T>
Entries entriesOf(const TuckerModel<T>& model);
template <class Model>
Entries entriesOf(const Model& model) {
    return [&model](const Shape& index) { return entryOf(model, index); };
}

/// The root mean square of entry(place), over all of a small tensor or 4096 places of a large one.
/// Several threads call `entry`.
double sampledSize(std::size_t entries, const std::function<double(std::size_t)>& entry);

} // namespace TensorKernels::Driver
