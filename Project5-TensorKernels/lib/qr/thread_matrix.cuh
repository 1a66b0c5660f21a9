// A tiny matrix in the registers of one thread. Registers cannot be indexed at run time, so every
// loop has a fixed length and is unrolled, and a smaller matrix is padded with zeros.
#pragma once

#include <gpulab/detail/launch.cuh>

#include "core/scaling.cuh"
#include "qr/reflection.cuh"
#include "qr/rungs.h"

namespace TensorKernels::detail {

template <class T>
struct ThreadMatrix {
    static constexpr unsigned side = mostThreadSide;
    T at[side][side];

    /// Calls visit(i, j, entry).
    template <class Visit>
    __device__ void forEachEntry(Visit visit) {
#pragma unroll
        for (unsigned i = 0; i < side; ++i) {
#pragma unroll
            for (unsigned j = 0; j < side; ++j) {
                visit(i, j, at[i][j]);
            }
        }
    }

    __device__ static ThreadMatrix identity() {
        ThreadMatrix made;
        made.forEachEntry([](unsigned i, unsigned j, T& entry) { entry = i == j ? 1 : 0; });
        return made;
    }

    __device__ Scaling<T> scaleDown() {
        int largest = 0;
        forEachEntry(
            [&](unsigned, unsigned, T entry) { largest = max(largest, topWordOf(entry)); });
        const Scaling<T> scaling(largest);
        forEachEntry([&](unsigned, unsigned, T& entry) { entry *= scaling.down(); });
        return scaling;
    }

    /// Of columns j and k, from row `first` down.
    __device__ T dot(unsigned j, unsigned k, unsigned first = 0) const {
        T sum = 0;
#pragma unroll
        for (unsigned i = first; i < side; ++i) {
            sum += at[i][j] * at[i][k];
        }
        return sum;
    }

    /// Householder's QR. It leaves R here, and returns Q.
    __device__ ThreadMatrix factor() {
        ThreadMatrix qt = identity();
#pragma unroll
        for (unsigned j = 0; j + 1 < side; ++j) {
            const Reflection<T> reflection(at[j][j], dot(j, j, j + 1));
            at[j][j] = reflection.head;
            reflect(j, reflection.weight, *this, j + 1);
            reflect(j, reflection.weight, qt, 0);
            at[j][j] = reflection.image;
        }
        ThreadMatrix q;
        q.forEachEntry([&](unsigned i, unsigned j, T& entry) {
            entry = qt.at[j][i] * signOfDiagonal(at[j][j]);
        });
        ThreadMatrix before = *this;
        forEachEntry([&](unsigned i, unsigned j, T& entry) {
            entry = j < i ? 0 : entry * signOfDiagonal(before.at[i][i]);
        });
        return q;
    }

private:
    // The reflection whose vector is in column j acts on the columns of `other` from `first` on.
    __device__ void reflect(unsigned j, T weight, ThreadMatrix& other, unsigned first) const {
#pragma unroll
        for (unsigned column = first; column < side; ++column) {
            T sum = 0;
#pragma unroll
            for (unsigned i = j; i < side; ++i) {
                sum += at[i][j] * other.at[i][column];
            }
#pragma unroll
            for (unsigned i = j; i < side; ++i) {
                other.at[i][column] += sum * weight * at[i][j];
            }
        }
    }
};

/// Carries a block's matrices between global memory and its threads. A thread that read its own
/// would use a few bytes of each sector at a time, so the block moves them all as one run, through
/// shared memory.
template <class T>
class ThreadBatch {
public:
    static constexpr unsigned threads = 128;

    __device__ explicit ThreadBatch(std::size_t count)
        : first_(std::size_t{blockIdx.x} * threads),
          count_(count - first_ < threads ? static_cast<unsigned>(count - first_) : threads) {}

    /// How a matrix lies in memory. If `isTransposed`, the thread holds the transpose of that.
    struct Layout {
        unsigned rows;
        unsigned columns;
        bool isTransposed = false;
    };

    __device__ ThreadMatrix<T> load(const T* batch, Layout layout) const {
        forEachOfRun(batch, layout, [](const T& global, T& shared) { shared = global; });
        __syncthreads();
        ThreadMatrix<T> matrix{};
        forEachOwn(matrix, layout, [](T& own, T& shared) { own = shared; });
        __syncthreads();
        return matrix;
    }

    __device__ void store(ThreadMatrix<T>& matrix, T* batch, Layout layout) const {
        forEachOwn(matrix, layout, [](T& own, T& shared) { shared = own; });
        __syncthreads();
        forEachOfRun(batch, layout, [](T& global, T& shared) { global = shared; });
        __syncthreads();
    }

private:
    static constexpr unsigned mostEntries = mostThreadSide * mostThreadSide;

    // A gap after every 32 entries spreads the threads' matrices over the banks.
    __device__ static T& staged(unsigned index) {
        __shared__ T entries[threads * mostEntries * 33 / 32];
        return entries[index + index / 32];
    }

    template <class Entry, class Visit>
    __device__ void forEachOfRun(Entry* batch, Layout layout, Visit visit) const {
        const unsigned size = layout.rows * layout.columns;
#pragma unroll
        for (unsigned step = 0; step < mostEntries; ++step) {
            if (const unsigned index = step * threads + threadIdx.x; index < count_ * size) {
                visit(batch[first_ * size + index], staged(index));
            }
        }
    }

    template <class Visit>
    __device__ void forEachOwn(ThreadMatrix<T>& matrix, Layout layout, Visit visit) const {
        matrix.forEachEntry([&](unsigned i, unsigned j, T& own) {
            const unsigned row = layout.isTransposed ? j : i;
            const unsigned column = layout.isTransposed ? i : j;
            if (threadIdx.x < count_ && row < layout.rows && column < layout.columns) {
                visit(own, staged((threadIdx.x * layout.rows + row) * layout.columns + column));
            }
        });
    }

    std::size_t first_;
    unsigned count_;
};

} // namespace TensorKernels::detail
