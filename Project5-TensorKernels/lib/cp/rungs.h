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

/// The factors for start number `start`, in a tensor without gaps.
template <class T>
std::vector<Tensor<T>> startOf(const Source<T>& source, const CpOptions& options, unsigned start);

template <class T>
struct Attempt {
    unsigned start = 0;
    /// For a tensor with gaps, a copy with guesses in them, which are kept up to date.
    T* filled = nullptr;
};

template <class T>
Decomposition<CpModel<T>> iterate(const Source<T>& source, const std::vector<Tensor<T>>& from,
                                  const CpOptions& options, Attempt<T> attempt);

} // namespace TensorKernels::detail
