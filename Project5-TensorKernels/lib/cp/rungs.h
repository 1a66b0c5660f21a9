// The rungs of a sweep of alternating least squares, which updates each factor once. Each runs on
// either processor, and never waits for the stream. The tensor has no NaN.
#pragma once

#include "cp/factors.h"
#include "tensor/source.h"

namespace TensorKernels::detail {

/// The modes from `first` to before `last`. Contracted along them, the tensor serves the next
/// `updates`, until the turn of one of those.
struct Contraction {
    std::size_t first = 0;
    std::size_t last = 0;
    std::size_t updates = 0;
};

/// For each mode, the contraction to make if one is due at its turn.
std::vector<Contraction> planContractions(const Shape& shape, std::size_t rank);

template <class T>
class Sweeper {
public:
    Sweeper(const T* x, Factors<T>& factors) : x_(x), factors_(factors) {}

    void sweepByKhatriRao();
    void sweepByDimensionTree();

    /// Call it when the tensor has changed.
    void forget() { current_.updates = 0; }

private:
    void contractFor(std::size_t mode);
    std::span<const T> finishFor(std::size_t mode);

    const T* x_;
    Factors<T>& factors_;
    GrowingWorkspace<T> large_{factors_.place()}; // The tensor, unfolded or contracted.
    GrowingWorkspace<T> product_{factors_.place()};
    GrowingWorkspace<T> parts_{factors_.place()};
    std::vector<Contraction> plan_ = planContractions(factors_.shape(), factors_.rank());
    Contraction current_; // With the updates that it has yet to serve.
    const T* contracted_ = nullptr;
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
