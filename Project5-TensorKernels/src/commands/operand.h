// A user's array, on its way to the library.
#pragma once

#include <gpulab/detail/host_memory.h>
#include <gpulab/files/array_file.h>

#include "core/call.h"

namespace TensorKernels::Driver {

struct Operand {
    std::string name;
    GpuLab::Files::Array array;
    bool isText = false;

    const detail::Sizes& shape() const { return array.shape; }
    bool isComplex() const;
    /// It holds float32 or complex64. Integers count as float64, as in NumPy.
    bool isSingle() const;

    /// Throws InputError, with the file's name.
    [[noreturn]] void refuse(const std::string& cause) const;

    /// Moves the values out, as that type. Throws InputError if they are complex and it is not, or
    /// if one is not finite. For a NaN, the message ends in `remedy`.
    template <class To>
    std::vector<To> take(const char* remedy = "");
    /// The same, with any NaN or infinity left in.
    template <class To>
    std::vector<To> takeUnchecked();
};

/// An output of that shape. Throws OutOfMemoryError if it cannot fit.
template <class T>
std::vector<T> resultOf(const detail::Sizes& shape) {
    const std::size_t size = detail::productOf(shape);
    GpuLab::detail::requireHostMemory(GpuLab::detail::byteCount(size, sizeof(T)),
                                      "a result of " + detail::describeSizes(shape));
    return std::vector<T>(size);
}

} // namespace TensorKernels::Driver
