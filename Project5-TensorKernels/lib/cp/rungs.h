// The rungs of a sweep of alternating least squares, which updates each factor once. Each runs on
// either processor, and never waits for the stream. The tensor has no NaN.
#pragma once

#include "cp/factors.h"
#include "tensor/source.h"

namespace TensorKernels::detail {

template <class T>
class Sweeper {
public:
    Sweeper(const T* x, Factors<T>& factors) : x_(x), factors_(factors) {}

    void sweepByKhatriRao();
    void sweepByDimensionTree();

    /// Call it when the tensor has changed.
    void forget() { updatesLeft_ = 0; }

private:
    void contractFor(std::size_t mode);

    const T* x_;
    Factors<T>& factors_;
    GrowingWorkspace<T> large_{factors_.place()}; // The tensor, unfolded or contracted.
    GrowingWorkspace<T> product_{factors_.place()};
    GrowingWorkspace<T> parts_{factors_.place()};
    const T* contracted_ = nullptr;
    std::size_t first_ = 0; // It is contracted along the modes from first_ to before last_.
    std::size_t last_ = 0;
    std::size_t updatesLeft_ = 0; // Until the turn of one of those.
};

/// The factors for start number `start`. The first mode's is left 0.
template <class T>
std::vector<Tensor<T>> startOf(const T* x, const Shape& shape, const CpOptions& options,
                               unsigned start, Place place);

} // namespace TensorKernels::detail
