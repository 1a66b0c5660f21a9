// The ladders, and the problems that they pose. The ladders of one kernel share its rungs, so any
// of its problems can be posed to any of them.
#pragma once

#include <gpulab/harness/ladder.h>
#include <tensor_kernels/tensor.h>

#include "driver/test_matrices.h"
#include "fft/rungs.h"
#include "matmul/rungs.h"

namespace TensorKernels::Driver {

using OwnedProblem = std::unique_ptr<GpuLab::Harness::Problem>;
using Ladders = std::vector<GpuLab::Harness::Ladder>;

/// For floats, with the driver's cases of both types, and for doubles.
Ladders matmulLadders();
/// For 1, 2 and 3 axes. Only that of `drivenAxes` has cases for the driver.
Ladders fftLadders(std::size_t drivenAxes = 2);
/// Square, tall and batched, and for the SVD truncated.
Ladders qrLadders();
Ladders svdLadders();
/// Two sweeps, and the whole fit.
Ladders cpLadders();
Ladders tuckerLadders();
Ladders trainLadders();

template <class T>
OwnedProblem matmulProblem(ProductShape shape, std::uint64_t seed);
/// Only a timed problem has FFTW measure its plans.
template <class T>
OwnedProblem fftProblem(const detail::FftSpec& spec, std::uint64_t seed, bool isTimed = false);
template <class T>
OwnedProblem qrProblem(const MatrixRecipe& recipe, std::uint64_t seed);
/// A truncated one asks for the recipe's leading values.
template <class T>
OwnedProblem svdProblem(const MatrixRecipe& recipe, std::uint64_t seed, bool isTruncated = false);
template <class T>
OwnedProblem sweepProblem(const Shape& shape, std::size_t rank, std::uint64_t seed);

/// A case that is there for its verdict, and does not depend on -N.
template <class Make>
GpuLab::Harness::Case fixedCase(std::string name, std::size_t size, const Make& make) {
    return {std::move(name), size, [make](std::size_t, std::uint64_t seed) { return make(seed); },
            true};
}

} // namespace TensorKernels::Driver
