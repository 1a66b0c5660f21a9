// TT-SVD (Oseledets, 2011). What is left of the tensor is read as a matrix, with a row for each
// pair of the last rank's index and the next mode's. Its leading singular vectors are a core, and
// the matrix is projected on them.
#include "tensor/placed.h"
#include "tt/rungs.h"

namespace TensorKernels::detail {

template <class T>
TrainModel<T> ttSvd(const Source<T>& source, const TrainOptions& options, Route route) {
    const Shape& shape = source.shape();
    TrainModel<T> model;
    PlacedTensor<T> rest(source.values(), {1, source.size()}, source.place());
    ErrorBudget<T> budget(options.tolerance, source.squares(), shape.size() - 1);
    for (std::size_t mode = 0; mode + 1 < shape.size(); ++mode) {
        tell(options.onProgress, {.modes = mode});
        const std::size_t rank = rest.shape()[0];
        rest = rest.reshaped({rank * shape[mode], rest.shape()[1] / shape[mode]});
        Leading<T> found = budget.cut(rest.values(), viewAlong(rest.shape(), 0),
                                      options.ranks[mode], route, source.place());
        rest = rest.times(0, found.vectors.values);
        model.cores.push_back(
            {{rank, shape[mode], rest.shape()[0]}, std::move(found.vectors.values)});
    }
    model.cores.push_back(rest.reshaped({rest.shape()[0], shape.back(), 1}).onHost());
    return model;
}

template TrainModel<float> ttSvd(const Source<float>&, const TrainOptions&, Route);
template TrainModel<double> ttSvd(const Source<double>&, const TrainOptions&, Route);

} // namespace TensorKernels::detail
