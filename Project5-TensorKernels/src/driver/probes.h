// The norm of a residual matrix E, without forming it. For a random vector x whose entries have
// variance 1, the mean of |E x|^2 is the square of E's Frobenius norm, and E x needs only products
// of a matrix and a vector. Those are our own loops, in doubles, so no rung checks itself.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace TensorKernels::Driver {

/// With 8 vectors, the chance of an estimate ten times too low is under one in a million.
using Lanes = std::array<double, 8>;

/// The vectors side by side: element i holds entry i of each.
using Probes = std::vector<Lanes>;

Probes randomProbes(std::size_t size);

/// A packed matrix in C order, or its transpose, with each entry multiplied by `scale`.
template <class T>
struct MatrixView {
    const T* data;
    std::size_t rows; ///< As stored.
    std::size_t columns;
    bool isTransposed = false;
    double scale = 1;

    MatrixView transposed() const { return {data, rows, columns, !isTransposed, scale}; }
};

template <class T>
Probes operator*(const MatrixView<T>& matrix, const Probes& x);

/// The root mean square, over the vectors, of their lengths, and of their distances.
double lengthOf(const Probes& x);
double distanceBetween(const Probes& x, const Probes& y);
/// The same for one entry.
double distanceBetween(const Lanes& x, const Lanes& y);

} // namespace TensorKernels::Driver
