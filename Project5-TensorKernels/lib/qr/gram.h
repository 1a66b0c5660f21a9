// The Gram matrix At A. Parts of the rows are summed apart, which keeps the error of a long sum
// small.
#pragma once

#include "core/products.h"

namespace TensorKernels::detail {

/// Some consecutive rows of a matrix.
template <class T>
struct RowBlock {
    T* data;
    std::size_t rows;
};

/// These add At A to the upper triangle of `gram`.
template <class T>
void addGramOnCpu(RowBlock<const T> a, std::size_t columns, double* gram);
template <class T>
void addGramOnGpu(RowBlock<const T> a, std::size_t columns, double* gram, GpuLab::Stream stream);

/// The same for each packed matrix of a batch, in its own type. The upper triangle of `gram` is
/// replaced, unless the call `adds` to it.
template <class T>
void formGramsOnGpu(const T* a, MatrixShape shape, Matrices<T> gram, bool adds,
                    GpuLab::Stream stream);

} // namespace TensorKernels::detail
