// A Householder reflection, which takes a column x to (image, 0, ..., 0).
#pragma once

#include "core/place.h"

namespace TensorKernels::detail {

/// It is I + weight v vt, where v is x with `head` in place of its top entry.
template <class T>
struct Reflection {
    T image;
    T head = 0;
    T weight = 0;

    /// `squares` is the sum of the squares below the top. The image gets the sign opposite to the
    /// top's, so that the head is no difference of near numbers.
    __device__ Reflection(T top, T squares) : image(top) {
        if (squares > static_cast<T>(leastSafeSquare<T>)) {
            image = -copysign(sqrt(top * top + squares), top);
            head = top - image;
            weight = 1 / (image * head);
        }
    }
};

/// What row j of R and column j of Q are multiplied by, for a diagonal that is not negative.
template <class T>
__device__ T signOfDiagonal(T image) {
    return image < 0 ? -1 : 1;
}

} // namespace TensorKernels::detail
