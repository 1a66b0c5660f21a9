// The rungs of the QR factorisation. No size is 0, and every entry is finite.
#pragma once

#include <tensor_kernels/qr.h>

#include "core/passes.h"

namespace TensorKernels::detail {

template <class T>
struct QrJob {
    const T* a = nullptr;
    T* q = nullptr;
    T* r = nullptr;
    MatrixShape shape{};
    int exponent = 0; ///< About that of A's largest entry, for a solver that does not scale.
    Place place{};

    GPULAB_HOST_DEVICE std::size_t k() const {
        return shape.rows < shape.columns ? shape.rows : shape.columns;
    }

    /// One matrix of the batch.
    GPULAB_HOST_DEVICE QrJob at(std::size_t i) const {
        return {a + i * shape.rows * shape.columns,
                q + i * shape.rows * k(),
                r + i * k() * shape.columns,
                {shape.rows, shape.columns},
                exponent,
                place};
    }
};

template <class T>
void lapackQr(const QrJob<T>& job);
template <class T>
void cusolverQr(const QrJob<T>& job);
/// For one matrix. It notices the underflow that jitterOnGpu describes, and then starts again.
template <class T>
void guardedCusolverQr(const QrJob<T>& job);

/// On either processor, for one matrix that is no wider than tall, or than this.
inline constexpr std::size_t mostTallColumns = 256;
template <class T>
void tallQr(const QrJob<T>& job);
/// The fast route of tallQr alone. Returns its passes, or 0 if the matrix needs the safer one.
template <class T>
unsigned tryCholeskyQr(const QrJob<T>& job);

/// For matrices with up to this many entries.
inline constexpr std::size_t mostBlockEntries = std::size_t{1} << 20;
template <class T>
void batchedQr(const QrJob<T>& job);

/// The library's pick.
template <class T>
void bestQr(const QrJob<T>& job);

} // namespace TensorKernels::detail
