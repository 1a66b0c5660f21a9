// The GPU's steps from a symmetric matrix to a few of its eigenvectors. None waits for the stream.
#pragma once

#include "core/place.h"

namespace TensorKernels::detail {

/// A = Q T Qt, where Q is orthogonal and T is symmetric and tridiagonal. A's largest entry is near
/// 1, unless all are 0.
struct Tridiagonal {
    unsigned size;
    double* diagonal;
    double* beside; ///< Entry i joins rows i and i + 1. The last is 0.
    double* q;      ///< size x size.
};

/// Whether A and Q fit in the shared memory of all the multiprocessors.
bool canTridiagonalise(std::size_t size);

/// Reads the upper triangle of A.
void tridiagonalise(const double* a, Tridiagonal form, GpuLab::Stream stream);

/// Writes all of T's eigenvalues, from the largest down.
void bisectEigenvalues(const Tridiagonal& form, double* values, GpuLab::Stream stream);

/// Approximate eigenvectors of T.
struct Eigenpairs {
    unsigned count;
    const double* values;
    double* vectors; ///< size x count.
};

/// Writes in `improved` vectors of length 1 that are nearer to eigenvectors. They start at random
/// if `pairs` has none. Each shift is `offset` above its eigenvalue.
void iterateInversely(const Tridiagonal& form, const Eigenpairs& pairs, double offset,
                      double* improved, GpuLab::Stream stream);

/// Writes |T z - value z| for each pair.
void measureResiduals(const Tridiagonal& form, const Eigenpairs& pairs, double* residuals,
                      GpuLab::Stream stream);

} // namespace TensorKernels::detail
