// What this library's calls add to common's: BLAS's limits, and inputs that are not finite.
#pragma once

#include "core/passes.h"
#include "core/signals.h"

namespace TensorKernels::detail {

/// {count, rows, columns}, without a count of 1.
inline Sizes batchOf(std::size_t count, Sizes each) {
    if (count != 1) {
        each.insert(each.begin(), count);
    }
    return each;
}

/// Of the calls whose choice of a device depends most on the card.
Cost costOfMatmul(double flops, std::size_t scalarBytes);
Cost costOfQr(MatrixShape shape, std::size_t scalarBytes);
Cost costOfSvd(MatrixShape shape, std::size_t k, std::size_t scalarBytes);

class TensorCall : public Call {
public:
    using Call::Call;

    /// Throws InputError if a size that BLAS or LAPACK is given passes their 32 bits.
    void requireInt(const char* what, std::size_t first, std::size_t second = 1) const;

    /// run(), after BLAS has its memory, and with the call's name on a ConvergenceError.
    GpuLab::Device compute(Cost cost, const std::function<void(Place)>& work);

    /// Throws InputError with the index of the first NaN or infinity, if there is one. Otherwise
    /// returns largestExponent(). With `parts` of 2 the array is complex.
    template <class T>
    int requireFinite(const char* name, const T* values, const Sizes& shape, Place place,
                      std::size_t parts = 1, const char* remedyForNan = "") const;

    /// The same for the matrices "A", around work(). The rungs look at every entry anyway, so
    /// there is a pass of its own only to name what one of them has met.
    template <class T, class Work>
    void factorFinite(const T* a, MatrixShape shape, Place place, Work work) const {
        try {
            if (place.onGpu) {
                *ownSignals() = {};
            }
            work();
            if (place.onGpu && awaitSignal(&Signals::notFinite, place.stream)) {
                throw NotFinite();
            }
        } catch (const NotFinite&) {
            requireFinite("A", a, batchOf(shape.count, {shape.rows, shape.columns}), place);
            refuse("a result overflows its type; scale the input down");
        }
    }
};

} // namespace TensorKernels::detail
