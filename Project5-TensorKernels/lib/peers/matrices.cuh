// Batches of matrices as cuBLAS and cuSOLVER take them, stored by columns, and the calls on them
// that several peers make.
#pragma once

#include "core/vendor.cuh"
#include "peers/peers.h"

namespace TensorKernels::Peers {

using detail::checkVendor;
using detail::forType;
using GpuLab::detail::DeviceScratch;

inline constexpr detail::Place gpu{true};

inline cublasHandle_t blas() {
    return detail::blasHandle(nullptr);
}
inline cusolverDnHandle_t solver() {
    return detail::solverHandle(nullptr);
}

/// Entry (i, j) of matrix b is first[b * matrixStep + i * rowStep + j * columnStep].
template <class T>
struct View {
    const T* first;
    std::size_t rows;
    std::size_t columns;
    std::size_t count = 1;
    std::ptrdiff_t rowStep = 1;
    std::ptrdiff_t columnStep = static_cast<std::ptrdiff_t>(rows);
    std::ptrdiff_t matrixStep = static_cast<std::ptrdiff_t>(rows * columns);
    bool isByRows = false;

    View transposed() const {
        return {first, columns, rows, count, columnStep, rowStep, matrixStep, !isByRows};
    }
    /// These three are for pack() alone.
    View lastColumnFirst() const {
        const T* const last = first + static_cast<std::ptrdiff_t>(columns - 1) * columnStep;
        return {last, rows, columns, count, rowStep, -columnStep, matrixStep};
    }
    View someColumns(std::size_t from, std::size_t kept) const {
        const T* const start = first + static_cast<std::ptrdiff_t>(from) * columnStep;
        return {start, rows, kept, count, rowStep, columnStep, matrixStep};
    }
    View topRows(std::size_t kept) const {
        return {first, kept, columns, count, rowStep, columnStep, matrixStep};
    }
};

/// Of matrices in C order.
template <class T>
View<T> viewByRows(const T* values, MatrixShape shape) {
    return View<T>{values, shape.columns, shape.rows, shape.count}.transposed();
}

enum class Part { Whole, UpperTriangle };

/// Writes the matrices in C order. `to` may be where they are, if they lie so already.
template <class T>
void pack(const View<T>& from, T* to, Part part = Part::Whole);

/// Of one matrix.
template <class T>
Tensor<T> toHost(const View<T>& matrix) {
    const DeviceScratch<T> packed(matrix.rows * matrix.columns, nullptr);
    pack(matrix, packed.data());
    return {{matrix.rows, matrix.columns}, GpuLab::toHost(packed.span())};
}

/// Writes the products by columns.
template <class T>
void multiply(const View<T>& a, const View<T>& b, T* product);

template <class T>
class Matrices {
public:
    explicit Matrices(MatrixShape shape)
        : shape_(shape), values_(shape.count * shape.rows * shape.columns, nullptr) {}

    T* data() const { return values_.data(); }
    View<T> view() const { return {data(), shape_.rows, shape_.columns, shape_.count}; }
    int rows() const { return static_cast<int>(shape_.rows); }
    int columns() const { return static_cast<int>(shape_.columns); }
    int count() const { return static_cast<int>(shape_.count); }

    void assign(const View<T>& from) { pack(from.transposed(), data()); }

    /// One to each matrix, in GPU memory. The first call makes them.
    T** pointers() {
        if (!pointers_) {
            std::vector<std::uintptr_t> each(shape_.count);
            for (std::size_t i = 0; i < each.size(); ++i) {
                each[i] =
                    reinterpret_cast<std::uintptr_t>(data() + i * shape_.rows * shape_.columns);
            }
            pointers_.emplace(each, gpu);
        }
        return reinterpret_cast<T**>(pointers_->data());
    }

private:
    MatrixShape shape_;
    DeviceScratch<T> values_;
    std::optional<detail::Workspace<std::uintptr_t>> pointers_;
};

/// Symmetric matrices, which factor() replaces by the L of L Lt in their lower triangles.
template <class T>
class CholeskyFactors : public Matrices<T> {
public:
    CholeskyFactors(std::size_t size, std::size_t count);

    void factor();
    /// Replaces B by B inv(L), or with CUBLAS_OP_T by B inv(Lt).
    void divide(Matrices<T>& b, cublasOperation_t operation);

private:
    DeviceScratch<int> info_;
    detail::GrowingWorkspace<T> work_{gpu};
    int words_ = 0;
};

} // namespace TensorKernels::Peers
