// What the three decompositions share. arrays.h has the rules for the tensor that they are given,
// which has 3 to 8 modes, or axes, and for a train up to 32. A model is always in host memory, and
// its arrays have the layout of TensorLy's. On a GPU array the calls wait for the stream.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <tensor_kernels/arrays.h>

namespace TensorKernels {

using Shape = std::vector<std::size_t>;

/// In C order.
template <class T>
struct Tensor {
    Shape shape;
    std::vector<T> values;
};

template <class Model>
struct Decomposition {
    Model model;
    /// |X - M| / |X| in the Frobenius norm, measured on every entry that is not missing. It is 0
    /// for a tensor of zeros.
    double error = 0;
    unsigned iterations = 0;
    bool converged = true; ///< If not, the model is the last iteration's.
    GpuLab::Device device = GpuLab::Device::Cpu;

    double fit() const { return 1 - error; }
};

struct Progress {
    unsigned start = 0;      ///< Which of CP's, from 0.
    std::size_t modes = 0;   ///< Those that have a first factor.
    unsigned iterations = 0; ///< Those that are done.
    double error = 1;        ///< An estimate, after an iteration.
};

/// Called on the caller's thread after each step. It may throw, to end the call.
using ProgressHandler = std::function<void(const Progress&)>;

} // namespace TensorKernels
