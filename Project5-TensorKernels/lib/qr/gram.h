// The two steps of a Cholesky QR pass that each processor does in its own way.
#pragma once

#include "qr/cholesky.h"

namespace TensorKernels::detail {

/// Some consecutive rows of a matrix.
template <class T>
struct RowBlock {
    T* data;
    std::size_t rows;
};

/// Adds At A to the upper triangle of `gram`. Parts of the rows are summed apart, and then added in
/// doubles, which keeps the error of a long sum small.
template <class T>
void addGramOnCpu(RowBlock<const T> a, std::size_t columns, double* gram);
template <class T>
void addGramOnGpu(RowBlock<const T> a, std::size_t columns, double* gram, GpuLab::Stream stream);

/// Waits for the stream.
template <class T>
PassOutcome choleskyOnGpu(const CholeskyStep<T>& step, GpuLab::Stream stream);

} // namespace TensorKernels::detail
