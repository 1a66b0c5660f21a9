// Householder's QR of a BlockMatrix, with one barrier for each column.
//
// Reflection j is I + v vt / (diagonal[j] head[j]). Its vector v is head[j], and then column j as
// it lies below the diagonal, so the column need not be written while others read it. A head of 0
// stands for the identity.
#pragma once

#include "qr/block_matrix.cuh"

namespace TensorKernels::detail {

template <class T>
struct Householder {
    BlockMatrix<T> matrix;
    T* diagonal; ///< Of R. Each of these has room for the smaller of the matrix's sizes.
    T* heads;

    /// Leaves R above the matrix's diagonal, and the reflections below it.
    __device__ void factor() const {
        for (unsigned j = 0; j < steps(); ++j) {
            if (ownColumnFrom(j) < matrix.columns) {
                // Every group finds the reflection for itself, which is quicker than a barrier.
                const T* const x = matrix.column(j);
                T squares = 0;
                for (unsigned i = ownRowFrom(j + 1); i < matrix.rows; i += groupLanes) {
                    squares += x[i] * x[i];
                }
                squares = groupSum(squares);
                const T top = x[j];
                const T image = squares > static_cast<T>(leastSafeSquare<T>)
                                    ? -copysign(sqrt(top * top + squares), top)
                                    : top;
                if (ownColumnFrom(j) == j && ownRowFrom(0) == 0) {
                    diagonal[j] = image;
                    heads[j] = top - image;
                }
                reflectOwnColumns(j, image, top - image, matrix.columns);
            }
            __syncthreads();
        }
    }

    /// Replaces the reflections by their product Q, from the last back to the first.
    __device__ void formQ() const {
        for (unsigned j = steps(); j-- > 0;) {
            const T head = heads[j];
            reflectOwnColumns(j, diagonal[j], head, steps());
            __syncthreads();
            if (ownColumnFrom(j) == j) {
                T* const x = matrix.column(j);
                const T factor = head == 0 ? 0 : 1 / diagonal[j];
                for (unsigned i = ownRowFrom(0); i < matrix.rows; i += groupLanes) {
                    x[i] = i < j ? 0 : i == j ? 1 + head * factor : x[i] * factor;
                }
            }
        }
        __syncthreads();
    }

    /// What column j of Q and row j of R are multiplied by, for a diagonal that is not negative.
    __device__ T signOf(unsigned j) const { return diagonal[j] < 0 ? -1 : 1; }

private:
    __device__ unsigned steps() const { return min(matrix.rows, matrix.columns); }

    __device__ void reflectOwnColumns(unsigned j, T image, T head, unsigned end) const {
        if (head == 0 || ownColumnFrom(j + 1) >= end) {
            return;
        }
        const T* const x = matrix.column(j);
        const T weight = 1 / (image * head);
        for (unsigned other = ownColumnFrom(j + 1); other < end; other += groupCount()) {
            T* const y = matrix.column(other);
            T dot = 0;
            for (unsigned i = ownRowFrom(j); i < matrix.rows; i += groupLanes) {
                dot += (i == j ? head : x[i]) * y[i];
            }
            const T factor = groupSum(dot) * weight;
            for (unsigned i = ownRowFrom(j); i < matrix.rows; i += groupLanes) {
                y[i] += (i == j ? head : x[i]) * factor;
            }
        }
    }
};

} // namespace TensorKernels::detail
