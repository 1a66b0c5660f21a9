// Comparing a tensor with a model, a block at a time, on either processor. Each of the three models
// is the product of a tall matrix and a small one.
#pragma once

#include "tensor/modes.h"

namespace TensorKernels::detail {

/// The Khatri-Rao product of matrices with `rank` columns. It has a row for each choice of one row
/// from each, in C order, and that is their product, entry by entry.
template <class T>
struct KhatriRao {
    unsigned rank = 0;
    const double* weights = nullptr; ///< A further factor for each column.
    unsigned count = 0;
    std::size_t rows = 1;
    const T* matrices[mostModes]{};
    unsigned sizes[mostModes]{};

    void add(const T* matrix, std::size_t size) {
        matrices[count] = matrix;
        sizes[count++] = static_cast<unsigned>(size);
        rows *= size;
    }
};

/// Some consecutive rows of it. They are written in `room`, unless it is just one matrix.
template <class T>
const T* rowsOf(const KhatriRao<T>& product, std::size_t first, std::size_t count,
                GrowingWorkspace<T>& room, Place place);

/// As a matrix, it is `left` times the transpose of `right`, which has `columns` rows.
template <class T>
struct MatrixModel {
    KhatriRao<T> left;
    const T* right;
    std::size_t columns;
};

/// Of the differences, where the tensor has no NaN.
struct Totals {
    double sum = 0;
    double squares = 0;
    double largest = 0;
    double missing = 0; ///< The NaNs.

    GPULAB_HOST_DEVICE void operator+=(const Totals& other) {
        sum += other.sum;
        squares += other.squares;
        largest = largest < other.largest ? other.largest : largest;
        missing += other.missing;
    }
};

/// The sum of the squared differences, where the tensor has no NaN. `filled` is null, or a copy of
/// the tensor, which gets the model's value wherever `x` has a NaN. It may be `x`.
template <class T>
double compare(const T* x, const MatrixModel<T>& model, T* filled, Place place);

/// The same with a model whose entries are all `value`. This one writes all of `filled`.
template <class T>
Totals compare(const T* x, std::size_t size, T value, T* filled, Place place);

/// The whole of a model in host memory.
template <class T>
Tensor<T> rebuildAs(const Shape& shape, const MatrixModel<T>& model);

/// Some consecutive entries. Without `model`, they are compared with `value`.
template <class T>
struct Segment {
    const T* x;
    std::size_t size;
    const T* model;
    T value;
    T* filled;
};

/// The halves of these that are in compare.cu.
template <class T>
struct GpuCompare {
    static constexpr unsigned blocks = 1024;

    static void writeRows(const KhatriRao<T>& product, std::size_t first, std::size_t count, T* to,
                          GpuLab::Stream stream);
    /// Each block adds to its own of the `totals`.
    static void addTotals(const Segment<T>& segment, Totals* totals, GpuLab::Stream stream);
};

/// compare() on the GPU for a model of low rank, which is never written out, and whether that is
/// the quicker way.
template <class T>
double compareInRegisters(const T* x, const MatrixModel<T>& model, T* filled,
                          GpuLab::Stream stream);
template <class T>
bool suitsRegisters(const MatrixModel<T>& model);

} // namespace TensorKernels::detail
