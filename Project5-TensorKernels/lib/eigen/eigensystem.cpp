// The vendor's solver finds every eigenvector, and on the GPU spends most of its time between small
// kernels. Here the matrix is made tridiagonal by one kernel, bisection finds the eigenvalues, and
// inverse iteration finds only the wanted vectors. Their residuals are checked. The vendor's solver
// remains for the CPU, for matrices that are too large, and for any that fail the check.
#include "eigen/eigensystem.h"

#include <array>

#include "core/eigen.h"
#include "matmul/rungs.h"
#include "qr/rungs.h"

namespace TensorKernels::detail {

Eigensystem::Eigensystem(double* matrix, std::size_t size, Place place)
    : matrix_(matrix), size_(size), place_(place) {
    bool isReduced = false;
    if (place.onGpu) {
        GPULAB_ON_GPU(isReduced = canTridiagonalise(size));
    }
    if (!isReduced) {
        solveWhole();
        return;
    }
    double* const room = room_.get(size * (size + 2));
    form_ = {static_cast<unsigned>(size), room, room + size, room + 2 * size};
    GPULAB_ON_GPU(tridiagonalise(matrix, *form_, place.stream));
    GPULAB_ON_GPU(bisectEigenvalues(*form_, placedValues_.data(), place.stream));
    values_ = fetch(placedValues_.data(), size, place);
    // Rounding can swap two that are nearly equal.
    std::ranges::sort(values_, std::greater{});
}

void Eigensystem::solveWhole() {
    form_.reset();
    values_.clear();
    if (findEigenvectors(matrix_, size_, placedValues_.data(), place_)) {
        values_ = fetch(placedValues_.data(), size_, place_);
        std::ranges::reverse(values_);
    }
}

// The vectors of close eigenvalues come out nearly but not quite orthogonal, and those of equal
// ones as random mixtures. QR mends both. If that spoils the residuals, another round follows,
// with shifts that keep further from the eigenvalues and so tell equal ones apart less.
std::vector<double> Eigensystem::byInverseIteration(std::size_t count) {
    constexpr std::array offsetsOfShifts{4.0, 32.0, 256.0}; // In units of rounding.
    const double unit = epsilonOf<double> * std::max({1.0, values_.front(), -values_.back()});
    const double mostResidual = (16 + 2 * std::sqrt(size_)) * unit;

    const std::size_t entries = size_ * count;
    Workspace<double> vectors(entries, place_);
    Workspace<double> r(count * count, place_);
    Workspace<double> found(entries + count, place_); // The residuals follow the vectors.
    Eigenpairs pairs{static_cast<unsigned>(count), placedValues_.data(), nullptr};
    for (const double offset : offsetsOfShifts) {
        GPULAB_ON_GPU(iterateInversely(*form_, pairs, offset * unit, found.data(), place_.stream));
        pairs.vectors = vectors.data();
        bestQr<double>({found.data(), pairs.vectors, r.data(), {size_, count}, 0, place_});
        GPULAB_ON_GPU(measureResiduals(*form_, pairs, found.data() + entries, place_.stream));
        bestMatmul<double>({form_->q, pairs.vectors, found.data(), {size_, count, size_}, place_});
        std::vector<double> result = fetch(found.data(), entries + count, place_);
        if (std::ranges::all_of(std::span(result).subspan(entries),
                                [=](double residual) { return residual <= mostResidual; })) {
            result.resize(entries);
            return result;
        }
    }
    return {};
}

std::vector<double> Eigensystem::leadingVectors(std::size_t count) {
    if (form_) {
        if (std::vector<double> vectors = byInverseIteration(count); !vectors.empty()) {
            return vectors;
        }
        solveWhole();
    }
    if (values_.empty()) {
        return {};
    }
    const std::vector<double> rows =
        fetch(matrix_ + (size_ - count) * size_, count * size_, place_);
    std::vector<double> vectors(rows.size());
    for (std::size_t i = 0; i < size_; ++i) {
        for (std::size_t r = 0; r < count; ++r) {
            vectors[i * count + r] = rows[(count - 1 - r) * size_ + i];
        }
    }
    return vectors;
}

} // namespace TensorKernels::detail
