// A CP model while it is being fitted, on either processor.
#pragma once

#include <deque>

#include <tensor_kernels/cp.h>

#include "cp/update.h"
#include "tensor/compare.h"

namespace TensorKernels::detail {

/// Sweeps start here, and go round. That mode needs no start of its own, and would be the dearest.
inline std::size_t firstModeOf(const Shape& shape) {
    return static_cast<std::size_t>(std::ranges::max_element(shape) - shape.begin());
}

template <class T>
class Factors {
public:
    /// `floor` is Update's.
    Factors(const std::vector<Tensor<T>>& start, Place place, double floor = 0);

    /// With the same shapes. The columns need not have length 1, and the weights become 0.
    void restart(const std::vector<Tensor<T>>& start);

    const Shape& shape() const { return shape_; }
    std::size_t rank() const { return rank_; }
    Place place() const { return place_; }

    /// Of the modes for which isIn(mode).
    KhatriRao<T> productOf(const std::function<bool(std::size_t)>& isIn);

    /// `parts` are matrices whose sum is the M of update.h.
    void update(std::size_t mode, std::span<const T> parts);

    /// Of the last sweep. These three wait for the stream.
    UpdateEffect effect();
    /// compare() with this model.
    double compareWith(const T* x, T* filled);
    CpModel<T> model();

private:
    Shape shape_;
    std::size_t rank_;
    Place place_;
    double floor_;
    std::deque<Workspace<T>> factors_;
    Workspace<double> weights_;
    Workspace<double> grams_;
    Workspace<UpdateEffect> effects_;
    GrowingWorkspace<double> room_{place_};
};

/// The model as a matrix, near to square. Its right part is written in `room`.
template <class T>
MatrixModel<T> asMatrix(const KhatriRao<T>& whole, GrowingWorkspace<T>& room, Place place);

} // namespace TensorKernels::detail
