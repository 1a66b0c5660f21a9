// A Tucker model or a tensor train, multiplied out but for its last mode.
#pragma once

#include "tensor/placed.h"
#include "tensor/source.h"

namespace TensorKernels::detail {

template <class T>
struct TwoParts {
    PlacedTensor<T> front; ///< Its last size is a rank.
    PlacedTensor<T> last;  ///< The last mode's size x that rank.

    MatrixModel<T> asMatrix() const {
        MatrixModel<T> model{
            {static_cast<unsigned>(last.shape()[1])}, last.values(), last.shape()[0]};
        model.left.add(front.values(), front.size() / model.left.rank);
        return model;
    }

    double errorOn(const Source<T>& source) const {
        return source.errorFor(compare<T>(source.values(), asMatrix(), nullptr, source.place()));
    }
};

} // namespace TensorKernels::detail
