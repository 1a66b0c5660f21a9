// Dense matrices whose singular values are known.
#pragma once

#include <cstdint>
#include <vector>

#include <gpulab/buffer.h>
#include <tensor_kernels/arrays.h>

namespace TensorKernels::Driver {

enum class Spectrum {
    Even,      ///< Evenly spaced, much as those of a square matrix of random numbers are.
    Geometric, ///< Evenly spaced on a log scale.
    Constant   ///< Every entry is the same, so the columns are exactly dependent.
};

struct MatrixRecipe {
    MatrixShape shape;
    Spectrum spectrum = Spectrum::Even;
    double condition = 1e4; ///< The largest of the leading values over the smallest.
    double largest = 1;     ///< 0 makes the zero matrix.
    std::size_t leading = std::min(shape.rows, shape.columns);
    double rest = 0; ///< Each of the other values, over the largest.
};

/// From the largest down. Every matrix of a batch has the same.
std::vector<double> singularValuesOf(const MatrixRecipe& recipe);

template <class T>
GpuLab::HostBuffer<T> makeMatrices(const MatrixRecipe& recipe, std::uint64_t seed);

/// Uniform in (-1, 1).
template <class T>
GpuLab::HostBuffer<T> randomValues(std::size_t size, std::uint64_t seed);

} // namespace TensorKernels::Driver
