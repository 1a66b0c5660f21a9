// The calls of cp.h, and the iteration.
#include "cp/rungs.h"

namespace TensorKernels {
namespace detail {
namespace {

// `filled` is null, or has room for a copy of a tensor with gaps. They start as the mean, and after
// each sweep take the model's values, so that they come to have no say in the fit.
template <class T>
Decomposition<CpModel<T>> fitFromStart(const Source<T>& source, T* filled, const CpOptions& options,
                                       unsigned start) {
    const Place place = source.place();
    if (filled != nullptr) {
        compare(source.values(), source.size(), source.mean(), filled, place);
    }
    const T* const x = filled != nullptr ? filled : source.values();
    Factors<T> factors(startOf(x, source.shape(), options, start, place), place);
    Sweeper<T> sweeper(x, factors);
    const auto measureError = [&] {
        return source.errorFor(factors.compareWith(source.values(), filled).squares);
    };

    Decomposition<CpModel<T>> found{.model = {}, .error = HUGE_VAL, .converged = false};
    bool isMeasured = false;
    while (!found.converged && found.iterations < options.iterations) {
        sweeper.sweepByDimensionTree();
        // The sweep gives the error for nothing, as a difference that a close fit loses in
        // rounding.
        const UpdateEffect effect = factors.effect();
        const double rest = source.squares() - effect.explained;
        double before = isMeasured ? found.error : HUGE_VAL;
        isMeasured =
            isMeasured || filled != nullptr || rest <= 100 * epsilonOf<T> * source.squares();
        if (isMeasured) {
            found.error = measureError();
        } else {
            before = source.errorFor(rest + effect.gain);
            found.error = source.errorFor(rest);
        }
        if (filled != nullptr) {
            sweeper.forget();
        }
        found.converged = found.error == 0 || before - found.error <= options.stop;
        tell(options.onProgress, {start, source.shape().size(), ++found.iterations, found.error});
    }
    found.error = isMeasured ? found.error : measureError();
    found.model = factors.model();
    return found;
}

// For a hundred sweeps.
Cost costOfCp(double entries, const CpOptions& options) {
    const double sweeps = std::min(options.iterations, 100U) * static_cast<double>(options.starts);
    const double work = entries * (static_cast<double>(options.rank) + 16);
    return {sweeps * work / 1e7, 5 + sweeps * (0.12 + work / 6e9),
            1 + static_cast<std::size_t>(entries / 1e5)};
}

} // namespace

template <class T>
Decomposition<CpModel<T>> cpCall(std::span<const T> x, const Shape& shape, const CpOptions& options,
                                 Target target) {
    Call call("TensorKernels::cp", target);
    const T* values = nullptr;
    requireTensorShape(call, shape);
    requireStop(call, options.stop);
    if (options.rank < 1 || options.rank > mostCpRank) {
        call.refuse("the rank must be from 1 to " + std::to_string(mostCpRank) + ", and is " +
                    std::to_string(options.rank));
    }
    if (options.iterations < 1 || options.starts < 1) {
        call.refuse("it needs at least one start and one iteration");
    }
    call.add("X", x, shape, values);
    // The factors, and what an update holds beside the longest.
    requireHostMemory(productOf({std::ranges::max(shape), options.rank, 6 * sizeof(double)}),
                      "the factors of rank " + std::to_string(options.rank));

    Decomposition<CpModel<T>> best;
    const Cost cost = costOfCp(static_cast<double>(x.size()), options);
    best.device = call.run(cost, [&](Place place) {
        const Source<T> source(call, values, shape, Gaps::Allowed, place);
        GrowingWorkspace<T> room(place);
        T* const filled = source.hasGaps() ? room.get(source.size()) : nullptr;
        for (unsigned start = 0; start < options.starts; ++start) {
            Decomposition<CpModel<T>> found = fitFromStart(source, filled, options, start);
            if (start == 0 || found.error < best.error) {
                best = std::move(found);
            }
        }
        source.undoScale(best.model.weights);
    });
    return best;
}

template Decomposition<CpModel<float>> cpCall(std::span<const float>, const Shape&,
                                              const CpOptions&, Target);
template Decomposition<CpModel<double>> cpCall(std::span<const double>, const Shape&,
                                               const CpOptions&, Target);

} // namespace detail

template <class T>
Tensor<T> rebuild(const CpModel<T>& model) {
    const detail::Call call("TensorKernels::rebuild", GpuLab::Device::Cpu);
    Shape shape;
    for (const Tensor<T>& factor : model.factors) {
        requireModelArray(call, "a factor", factor.shape, 2, factor.values.size());
        if (factor.shape[1] != model.weights.size()) {
            call.refuse("each factor needs a column for each weight");
        }
        shape.push_back(factor.shape[0]);
    }
    requireRebuildable(call, shape, sizeof(T));
    const std::vector<double> weights(model.weights.begin(), model.weights.end());
    detail::KhatriRao<T> whole{static_cast<unsigned>(weights.size()), weights.data()};
    for (const Tensor<T>& factor : model.factors) {
        whole.add(factor.values.data(), factor.shape[0]);
    }
    detail::GrowingWorkspace<T> room({});
    return rebuildAs(shape, asMatrix(whole, room, {}));
}

template Tensor<float> rebuild(const CpModel<float>&);
template Tensor<double> rebuild(const CpModel<double>&);

} // namespace TensorKernels
