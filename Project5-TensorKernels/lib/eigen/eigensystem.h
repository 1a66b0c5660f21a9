// All the eigenvalues of a symmetric matrix, and then as many leading eigenvectors as the caller
// turns out to want, on either processor.
#pragma once

#include "eigen/tridiagonal.h"

namespace TensorKernels::detail {

class Eigensystem {
public:
    /// It reads the upper triangle of `matrix`, and may overwrite all of it for as long as it
    /// lives. The largest entry is from 1 to 2, unless all are 0.
    Eigensystem(double* matrix, std::size_t size, Place place);

    /// From the largest down. There are none if the solver failed.
    const std::vector<double>& values() const { return values_; }

    /// size x count, with orthonormal columns. It is empty if the solver failed.
    std::vector<double> leadingVectors(std::size_t count);

private:
    void solveWhole();
    std::vector<double> byInverseIteration(std::size_t count);

    double* matrix_;
    std::size_t size_;
    Place place_;
    Workspace<double> placedValues_{size_, place_};
    GrowingWorkspace<double> room_{place_};
    std::optional<Tridiagonal> form_; // Without it, the matrix holds all the eigenvectors.
    std::vector<double> values_;
};

} // namespace TensorKernels::detail
