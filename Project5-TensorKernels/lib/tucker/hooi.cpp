// Higher-order orthogonal iteration. Each factor in turn becomes the best one for the tensor as the
// other factors shrink it. All modes but one share the product with that one's factor, so a sweep
// multiplies the whole tensor twice.
#include <utility>

#include "tensor/placed.h"
#include "tucker/rungs.h"

namespace TensorKernels::detail {

template <class T>
void sweepByHooi(const Source<T>& source, const TuckerOptions& options,
                 Decomposition<TuckerModel<T>>& found) {
    std::vector<Tensor<T>>& factors = found.model.factors;
    const Place place = source.place();
    const Shape order = modesBy(factors.size(), [&](std::size_t mode) {
        return static_cast<double>(factors[mode].shape[1]) /
               static_cast<double>(factors[mode].shape[0]);
    });
    // A tolerance that was met must stay met, however fine.
    const Route route = options.tolerance ? Route::Qr : Route::Best;
    // Returns the tensor, shrunk along all the modes but this one and the first in order.
    const auto update = [&](std::size_t mode, PlacedTensor<T> tensor) {
        for (std::size_t next = 1; next < order.size(); ++next) {
            if (order[next] != mode) {
                tensor = tensor.times(order[next], factors[order[next]].values);
            }
        }
        factors[mode] = leadingVectors(tensor.values(), viewAlong(tensor.shape(), mode),
                                       {factors[mode].shape[1], source.squares(), {}, route}, place)
                            .vectors;
        return tensor;
    };

    const PlacedTensor<T> whole(source.values(), source.shape(), place);
    const std::size_t first = order.front();
    found.converged = false;
    while (!found.converged && found.iterations < options.iterations) {
        const PlacedTensor<T> shared = whole.times(first, factors[first].values);
        for (std::size_t i = 1; i < order.size(); ++i) {
            update(order[i], shared);
        }
        const PlacedTensor<T> nearlyCore = update(first, whole);
        const PlacedTucker<T> model{nearlyCore.times(first, factors[first].values), factors};
        found.model.core = model.core.onHost();

        const double before = std::exchange(found.error, errorOf(model, source));
        found.converged = before - found.error <= options.stop || found.error < 16 * epsilonOf<T>;
        tell(options.onProgress, {0, order.size(), ++found.iterations, found.error});
    }
}

template void sweepByHooi(const Source<float>&, const TuckerOptions&,
                          Decomposition<TuckerModel<float>>&);
template void sweepByHooi(const Source<double>&, const TuckerOptions&,
                          Decomposition<TuckerModel<double>>&);

} // namespace TensorKernels::detail
