// The leading singular vectors of a tensor's fibres: the step that Tucker, the tensor train and
// CP's start are made of.
#pragma once

#include "tensor/modes.h"

namespace TensorKernels::detail {

enum class Route {
    Best,     ///< Gram, unless that cannot resolve the cut.
    Gram,     ///< The eigenvectors of the fibres' Gram matrix. That squares the singular values.
    Qr,       ///< The SVD of the fibres' R, which is accurate to rounding.
    VendorSvd ///< The textbook's: unfold the tensor, and take the whole SVD of that.
};

struct Cut {
    std::size_t mostRank;
    double squares = 0;                ///< Of the tensor's entries, or more. Route::Best needs it.
    std::optional<double> allowance{}; ///< The squared error that a lower rank may cause.
    Route route = Route::Best;
};

template <class T>
struct Leading {
    Tensor<T> vectors; ///< size x rank, with orthonormal columns. In each the largest entry is > 0.
    double dropped;    ///< The squared error of keeping just these, or a little more.
};

/// At least one, and no more than there are fibres or entries in a fibre.
template <class T>
Leading<T> leadingVectors(const T* x, ModeView view, const Cut& cut, Place place);

/// For Device::Auto: of a cut along each mode, and some sweeps.
Cost costOfCuts(const Shape& shape, unsigned sweeps);

/// Shares a tolerance out among several cuts, whose squared errors add up. What one leaves goes to
/// the rest.
template <class T>
class ErrorBudget {
public:
    ErrorBudget(std::optional<double> tolerance, double squares, std::size_t cuts)
        : squares_(squares), cuts_(static_cast<double>(cuts)), isSet_(tolerance.has_value()) {
        if (tolerance) {
            const double forRounding = std::min(*tolerance / 2, 256 * epsilonOf<T>);
            left_ = (*tolerance - forRounding) * (*tolerance - forRounding) * squares;
        }
    }

    Leading<T> cut(const T* x, ModeView view, std::size_t mostRank, Route route, Place place) {
        const std::optional allowance = isSet_ ? std::optional(left_ / cuts_--) : std::nullopt;
        Leading<T> found = leadingVectors(x, view, {mostRank, squares_, allowance, route}, place);
        left_ = std::max(0.0, left_ - found.dropped);
        return found;
    }

private:
    double squares_;
    double cuts_;
    bool isSet_;
    double left_ = 0;
};

/// decompose(options) returns its error. Early cuts may spend the allowance that a later one needs
/// to keep to its limit. Then the limits themselves are taken for ranks.
template <class Options, class Decompose>
void decomposeWithinLimits(Options options, bool hasLimits, Decompose decompose) {
    if (decompose(options) > options.tolerance.value_or(HUGE_VAL) && hasLimits) {
        options.tolerance.reset();
        decompose(options);
    }
}

} // namespace TensorKernels::detail
