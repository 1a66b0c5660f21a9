// The eigenvectors of a symmetric matrix, by the vendor's divide and conquer.
#pragma once

#include <climits>

#include "core/place.h"

namespace TensorKernels::detail {

/// These replace the matrix by its eigenvectors, one in each row, from the lowest eigenvalue up.
/// Its largest entry is 1 or more, unless all are 0. They return whether the solver succeeded.
template <class T>
bool eigenvectorsOnCpu(T* matrix, std::size_t size, T* values);
template <class T>
bool eigenvectorsOnGpu(T* matrix, std::size_t size, T* values, GpuLab::Stream stream);

template <class T>
bool findEigenvectors(T* matrix, std::size_t size, T* values, Place place) {
    if (2 * size * size + 6 * size >= INT_MAX) { // More workspace than they can count.
        return false;
    }
    if (!place.onGpu) {
        return eigenvectorsOnCpu(matrix, size, values);
    }
    bool converged = false;
    GPULAB_ON_GPU(converged = eigenvectorsOnGpu(matrix, size, values, place.stream));
    return converged;
}

} // namespace TensorKernels::detail
