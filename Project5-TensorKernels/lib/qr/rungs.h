// The rungs of the QR factorisation. No size is 0. An entry that is not finite, or an R that
// overflows, makes a rung throw NotFinite, or makes its kernel raise that signal.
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
    int exponent = 0; ///< About that of A's largest entry, for cuSOLVER, which does not scale.
    Place place{};
    T* spare = nullptr; ///< Memory as large as A that a rung may overwrite, in place of scratch.
    bool wantsQ = true; ///< If not, a rung may leave anything in Q.

    GPULAB_HOST_DEVICE std::size_t k() const {
        return shape.rows < shape.columns ? shape.rows : shape.columns;
    }

    /// Matrix i of the batch, and those after it.
    GPULAB_HOST_DEVICE QrJob at(std::size_t i, std::size_t count = 1) const {
        return {a + i * shape.rows * shape.columns,
                q + i * shape.rows * k(),
                r + i * k() * shape.columns,
                {shape.rows, shape.columns, count},
                exponent,
                place,
                spare,
                wantsQ};
    }
};

template <class T>
void lapackQr(const QrJob<T>& job);
template <class T>
void cusolverQr(const QrJob<T>& job);
/// For one matrix. It notices the underflow that jitterOnGpu describes, and then starts again.
template <class T>
void guardedCusolverQr(const QrJob<T>& job);

/// Householder's QR with a block for each matrix of up to this many entries. It takes them all, or
/// the `chosen` ones.
inline constexpr std::size_t mostBlockEntries = std::size_t{1} << 20;
template <class T>
void batchedQr(const QrJob<T>& job);
template <class T>
void batchedQrOf(const QrJob<T>& job, const std::vector<std::size_t>& chosen);

/// The quicker of LAPACK, cuSOLVER and that, for the chosen matrices.
template <class T>
void householderQr(const QrJob<T>& job, const std::vector<std::size_t>& chosen);

/// Householder's QR with a thread for each matrix, whose sizes are up to this.
inline constexpr std::size_t mostThreadSide = 4;
template <class T>
void threadQr(const QrJob<T>& job);

/// The same with each matrix in the registers of a few lanes or a block.
template <class T>
bool fitsRegisters(MatrixShape shape);
template <class T>
void registerQr(const QrJob<T>& job);

/// Cholesky QR, for matrices that are no wider than tall. The CPU takes one at a time, and is slow
/// past this many columns.
inline constexpr std::size_t mostTallColumns = 256;
template <class T>
void tallQr(const QrJob<T>& job);

struct CholeskyOutcome {
    unsigned passes;
    std::vector<std::size_t> unsafe; ///< The matrices that it could not factor.
};
/// The fast route of tallQr alone.
template <class T>
CholeskyOutcome tryCholeskyQr(const QrJob<T>& job);

/// How many values of scratch bestQr may borrow on the GPU for each matrix of a batch.
template <class T>
std::size_t qrScratchEach(MatrixShape shape, bool hasSpare = false);

/// So little scratch is not worth the launches that it would take to do without.
inline constexpr std::size_t freeScratchBytes = std::size_t{16} << 20;

/// The values of scratch that a call on a batch may borrow: two copies of it.
template <class T>
std::size_t scratchRoomFor(MatrixShape shape) {
    return std::max(2 * shape.count * shape.rows * shape.columns, freeScratchBytes / sizeof(T));
}

/// Calls solve() on as few parts of a batch as keep its scratch within `room` values.
template <class Job, class Solve>
void inParts(const Job& job, std::size_t scratchEach, std::size_t room, Solve solve) {
    const std::size_t count = job.shape.count;
    const Chunks largest{
        count, std::clamp<std::size_t>(room / std::max<std::size_t>(scratchEach, 1), 1, count)};
    const Chunks even{count, (count - 1) / largest.count() + 1};
    for (std::size_t part = 0; part < even.count(); ++part) {
        solve(job.at(even.begin(part), even.end(part) - even.begin(part)));
    }
}

/// The library's pick.
template <class T>
void bestQr(const QrJob<T>& job);

} // namespace TensorKernels::detail
