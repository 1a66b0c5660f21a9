// The calls of tensor_train.h.
#include "tensor/two_parts.h"
#include "tt/rungs.h"

namespace TensorKernels {
namespace detail {
namespace {

template <class T>
TwoParts<T> partsOf(const TrainModel<T>& model, Place place) {
    PlacedTensor<T> front({{1, 1}, {1}}, place);
    for (std::size_t mode = 0; mode + 1 < model.cores.size(); ++mode) {
        const Tensor<T>& core = model.cores[mode];
        front =
            front.times(1, core.values).reshaped({front.shape()[0] * core.shape[1], core.shape[2]});
    }
    const Tensor<T>& last = model.cores.back();
    return {front, {transposeOf<T>({{last.shape[0], last.shape[1]}, last.values}), place}};
}

} // namespace

template <class T>
double errorOf(const TrainModel<T>& model, const Source<T>& source) {
    return partsOf(model, source.place()).errorOn(source);
}

template <class T>
Decomposition<TrainModel<T>> trainCall(std::span<const T> x, const Shape& shape,
                                       const TrainOptions& options, Target target) {
    TensorCall call("TensorKernels::tensorTrain", target);
    const T* values = nullptr;
    requireTensorShape(call, shape, mostTrainModes);
    call.add("X", x, shape, values);
    TrainOptions checked = options;
    checked.ranks = checkedRanks(call, options.ranks, shape.size() - 1, options.tolerance);

    Decomposition<TrainModel<T>> found;
    found.device = call.compute(costOfCuts(shape, 0), [&](Place place) {
        const Source<T> source(call, values, shape, Gaps::Refused, place);
        const auto decompose = [&](const TrainOptions& wanted) {
            found = {ttSvd(source, wanted, Route::Best)};
            return found.error = errorOf(found.model, source);
        };
        decomposeWithinLimits(checked, !options.ranks.empty(), decompose);
        source.undoScale(found.model.cores.back().values);
    });
    return found;
}

template double errorOf(const TrainModel<float>&, const Source<float>&);
template double errorOf(const TrainModel<double>&, const Source<double>&);
template Decomposition<TrainModel<float>> trainCall(std::span<const float>, const Shape&,
                                                    const TrainOptions&, Target);
template Decomposition<TrainModel<double>> trainCall(std::span<const double>, const Shape&,
                                                     const TrainOptions&, Target);

} // namespace detail

template <class T>
Tensor<T> rebuild(const TrainModel<T>& model) {
    const detail::TensorCall call("TensorKernels::rebuild", GpuLab::Device::Cpu);
    Shape shape;
    std::size_t rank = 1;
    for (const Tensor<T>& core : model.cores) {
        requireModelArray(call, "a core", core.shape, 3, core.values.size());
        if (core.shape[0] != rank || (&core == &model.cores.back() && core.shape[2] != 1)) {
            call.refuse("each core must start with the size that the one before ends with, and "
                        "the train must start and end with 1");
        }
        shape.push_back(core.shape[1]);
        rank = core.shape[2];
    }
    requireRebuildable(call, shape, sizeof(T), detail::mostTrainModes);
    return rebuildAs(shape, detail::partsOf(model, {}).asMatrix());
}

template Tensor<float> rebuild(const TrainModel<float>&);
template Tensor<double> rebuild(const TrainModel<double>&);

} // namespace TensorKernels
