// Products of matrices that are parts of larger ones, or that come in a batch.
#pragma once

#include <gpulab/detail/host_device.h>
#include <tensor_kernels/matmul.h>

#include "core/place.h"

namespace TensorKernels::detail {

/// Matrices that are stored by rows, at equal distances.
template <class T>
struct Matrices {
    T* data;
    std::size_t pitch;  ///< From one row to the next.
    std::size_t stride; ///< From one matrix to the next.

    GPULAB_HOST_DEVICE T* row(std::size_t matrix, std::size_t i) const {
        return data + matrix * stride + i * pitch;
    }

    /// What lies below and right of entry (i, j), in each.
    Matrices from(std::size_t i, std::size_t j) const { return {row(0, i) + j, pitch, stride}; }

    /// They convert to matrices of constants, as a pointer does.
    template <std::same_as<const T> Constant>
    operator Matrices<Constant>() const {
        return {data, pitch, stride};
    }
};

template <class T>
Matrices<T> packed(T* data, std::size_t rows, std::size_t columns) {
    return {data, columns, rows * columns};
}

/// C = alpha op(A) op(B) + beta C, for each of `count` matrices.
template <class T>
struct Products {
    Matrices<const T> a;
    Matrices<const T> b;
    Matrices<T> c;
    ProductShape shape;
    std::size_t count = 1;
    T alpha = 1;
    T beta = 0;
};

template <class T>
void multiplyEachOnCpu(const Products<T>& products);
template <class T>
void multiplyEachOnGpu(const Products<T>& products, GpuLab::Stream stream);
template <class T>
void multiplyEachByCublas(const Products<T>& products, GpuLab::Stream stream);

template <class T>
void multiplyEach(const Products<T>& products, Place place) {
    if (products.count == 0 || products.shape.m == 0 || products.shape.n == 0) {
        return;
    }
    if (place.onGpu) {
        GPULAB_ON_GPU(multiplyEachOnGpu(products, place.stream));
    } else {
        multiplyEachOnCpu(products);
    }
}

/// A triangular factor or result is taken in strips of columns, which skips up to 3/8 of the
/// arithmetic. That pays only where each strip is still a large product.
inline Chunks stripsOf(MatrixShape shape) {
    const std::size_t work = shape.count * shape.rows * shape.columns * shape.columns;
    const std::size_t strips = std::clamp<std::size_t>(work >> 31, 1, 4);
    return {shape.columns, (shape.columns - 1) / (128 * strips) * 128 + 128};
}

} // namespace TensorKernels::detail
