// A Jacobi rotation, which makes two vectors x and y orthogonal.
#pragma once

#include "core/place.h"

namespace TensorKernels::detail {

/// The matrix is scaled so that its largest entry is near this. Then a product of two squared
/// lengths fits a float, from the longest possible down to the negligible.
inline constexpr int jacobiScale = 256;

template <class T>
struct Rotation {
    T cosine = 1;
    T sine = 0;
    T transfer = 0; ///< How much of x's squared length goes to y.

    __device__ void apply(T& x, T& y) const {
        const T turned = cosine * x - sine * y;
        y = sine * x + cosine * y;
        x = turned;
    }
};

/// Chooses the rotations of a sweep, and says whether another must follow.
template <class T>
class Rotator {
public:
    __device__ explicit Rotator(unsigned length)
        : tolerance_((2 + sqrt(static_cast<T>(length))) * epsilon) {}

    /// A vector far below the rounding error of the largest entry counts as zero. So does a NaN.
    __device__ static bool isNegligible(T square) {
        return !(square > epsilon * epsilon / 64 * jacobiScale * jacobiScale);
    }

    /// From the three dot products.
    __device__ Rotation<T> choose(T xx, T yy, T xy) {
        // tan(2 angle) = 2 xy / gap, and the half-angle formulas need no division.
        const T gap = yy - xx;
        const T overHypotenuse = rsqrt(gap * gap + 4 * xy * xy);
        const T cosineSquared = T{0.5} + T{0.5} * fabs(gap) * overHypotenuse;
        const T secant = rsqrt(cosineSquared);
        const T sine = (gap < 0 ? -xy : xy) * overHypotenuse * secant;
        // A rotation spoils an earlier pair by its sine times another pair's overlap. If all of
        // both are below the root of epsilon, that is lost in rounding.
        const bool isSlight = sine * sine <= epsilon / 16;
        // Between vectors of equal length, rounding errors alone would ask for a large angle.
        const bool isOrthogonal = xy * xy <= tolerance_ * tolerance_ * (xx * yy);
        if (isNegligible(xx) || isNegligible(yy) || (isOrthogonal && !isSlight)) {
            return {};
        }
        needsSweep_ |= !isSlight || xy * xy > epsilon / 16 * (xx * yy);
        return {cosineSquared * secant, sine, sine * secant * xy};
    }

    /// Whether any rotation since the last call was large enough to spoil another pair.
    __device__ bool takeNeedsSweep() {
        const bool needsSweep = needsSweep_;
        needsSweep_ = false;
        return needsSweep;
    }

private:
    static constexpr T epsilon = static_cast<T>(epsilonOf<T>);

    T tolerance_;
    bool needsSweep_ = false;
};

} // namespace TensorKernels::detail
