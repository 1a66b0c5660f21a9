// The calls of tucker.h.
#include <future>
#include <numeric>

#include "tucker/rungs.h"

namespace TensorKernels {
namespace detail {
namespace {

// At most one rank can be above the product of the others.
Shape usefulRanks(Shape ranks, const Shape& shape) {
    for (std::size_t mode = 0; mode < shape.size(); ++mode) {
        ranks[mode] = std::min(ranks[mode], shape[mode]);
    }
    std::size_t& largest = *std::ranges::max_element(ranks);
    largest = std::min(largest, productOf(ranks) / largest);
    return ranks;
}

// Clearing host memory for a large core takes about as long as the GPU takes to find that core. So
// where its size is known, another thread does that meanwhile.
template <class T>
std::future<std::vector<T>> roomForCore(const TuckerOptions& options, Place place) {
    constexpr std::size_t leastWorthThread = std::size_t{1} << 17;
    const std::size_t size = place.onGpu && !options.tolerance ? productOf(options.ranks) : 0;
    return std::async(size < leastWorthThread ? std::launch::deferred : std::launch::async,
                      [size] { return std::vector<T>(size); });
}

} // namespace

template <class T>
TwoParts<T> partsOf(const PlacedTucker<T>& model, Place place) {
    PlacedTensor<T> front = model.core;
    for (std::size_t mode = model.factors.size() - 1; mode-- > 0;) {
        front = front.times(mode, transposeOf(model.factors[mode]).values);
    }
    return {front, {model.factors.back(), place}};
}

Shape modesBy(std::size_t count, const std::function<double(std::size_t)>& cost) {
    Shape modes(count);
    std::iota(modes.begin(), modes.end(), 0);
    std::ranges::stable_sort(modes, {}, cost);
    return modes;
}

template <class T>
double errorOf(const PlacedTucker<T>& model, const Source<T>& source) {
    return partsOf(model, source.place()).errorOn(source);
}

template <class T>
Decomposition<TuckerModel<T>> tuckerCall(std::span<const T> x, const Shape& shape,
                                         const TuckerOptions& options, Target target) {
    TensorCall call("TensorKernels::tucker", target);
    const T* values = nullptr;
    requireTensorShape(call, shape);
    requireStop(call, options.stop);
    call.add("X", x, shape, values);
    TuckerOptions checked = options;
    checked.ranks =
        usefulRanks(checkedRanks(call, options.ranks, shape.size(), options.tolerance), shape);

    Decomposition<TuckerModel<T>> found;
    found.device = call.compute(costOfCuts(shape, options.iterations), [&](Place place) {
        const Source<T> source(call, values, shape, Gaps::Allowed, place);
        if (source.hasGaps()) {
            if (options.tolerance) {
                call.refuse("X has missing entries, which need ranks and no tolerance");
            }
            found = fitAroundGaps(call, source, checked);
            source.undoScale(found.model.core.values);
            return;
        }
        const auto decompose = [&](const TuckerOptions& wanted) {
            std::future<std::vector<T>> room = roomForCore<T>(wanted, place);
            PlacedTucker<T> model = sequentialHosvd(source, wanted, Route::Best);
            found.error = errorOf(model, source);
            found.model = std::move(model).onHost(room.get());
            return found.error;
        };
        decomposeWithinLimits(checked, !options.ranks.empty(), decompose);
        if (options.iterations > 0) {
            sweepByHooi(source, checked, found);
        }
        source.undoScale(found.model.core.values);
    });
    return found;
}

template TwoParts<float> partsOf(const PlacedTucker<float>&, Place);
template TwoParts<double> partsOf(const PlacedTucker<double>&, Place);
template double errorOf(const PlacedTucker<float>&, const Source<float>&);
template double errorOf(const PlacedTucker<double>&, const Source<double>&);
template Decomposition<TuckerModel<float>> tuckerCall(std::span<const float>, const Shape&,
                                                      const TuckerOptions&, Target);
template Decomposition<TuckerModel<double>> tuckerCall(std::span<const double>, const Shape&,
                                                       const TuckerOptions&, Target);

} // namespace detail

template <class T>
Tensor<T> rebuild(const TuckerModel<T>& model) {
    const detail::TensorCall call("TensorKernels::rebuild", GpuLab::Device::Cpu);
    const Tensor<T>& core = model.core;
    requireModelArray(call, "the core", core.shape, model.factors.size(), core.values.size());
    Shape shape;
    for (const Tensor<T>& factor : model.factors) {
        requireModelArray(call, "a factor", factor.shape, 2, factor.values.size());
        if (factor.shape[1] != core.shape[shape.size()]) {
            call.refuse("each factor needs as many columns as the core has entries along its mode");
        }
        shape.push_back(factor.shape[0]);
    }
    requireRebuildable(call, shape, sizeof(T));
    const detail::PlacedTucker<T> placed{{core.values.data(), core.shape, {}}, model.factors};
    return rebuildAs(shape, detail::partsOf(placed, {}).asMatrix());
}

template Tensor<float> rebuild(const TuckerModel<float>&);
template Tensor<double> rebuild(const TuckerModel<double>&);

} // namespace TensorKernels
