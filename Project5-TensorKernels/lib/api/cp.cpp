// The calls of cp.h.
#include "cp/rungs.h"

#include <gpulab/detail/host_memory.h>

namespace TensorKernels {
namespace detail {
namespace {

// Gaps start as the mean. Its errors would hide a weak component from the SVD start, and a
// component with nothing else to fit settles in the gaps. So models of rising rank first improve
// the guesses.
template <class T>
std::vector<Tensor<T>> fillAndStart(const Source<T>& source, T* filled, const CpOptions& options,
                                    unsigned start) {
    if (filled == nullptr) {
        return startOf(source, options, start);
    }
    compare(source.values(), source.size(), source.mean(), filled, source.place());
    const Source<T> complete(source, filled);
    CpOptions lower{.rank = 1, .iterations = 10, .stop = 1e-4, .seed = options.seed};
    lower.onProgress = [&](const Progress&) { tell(options.onProgress, {}); };
    for (; start == 0 && options.startsFromSvd && lower.rank < options.rank;
         lower.rank += 1 + lower.rank / 4) {
        iterate(source, startOf(complete, lower, 0), lower, {0, filled});
    }
    return startOf(complete, options, start);
}

// For a hundred sweeps.
Cost costOfCp(double entries, const CpOptions& options, bool isOfDoubles) {
    const double sweeps = std::min(options.iterations, 100U) * static_cast<double>(options.starts);
    const double work = entries * (static_cast<double>(options.rank) + 16);
    return {.cpuMs = sweeps * work / 1e7,
            .mostCores = 1 + static_cast<std::size_t>(entries / 1e5),
            .latencyMs = 5 + 0.12 * sweeps,
            .flops = 3 * sweeps * work,
            .isOfDoubles = isOfDoubles};
}

} // namespace

template <class T>
Decomposition<CpModel<T>> cpCall(std::span<const T> x, const Shape& shape, const CpOptions& options,
                                 Target target) {
    TensorCall call("TensorKernels::cp", target);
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
    const Cost cost = costOfCp(static_cast<double>(x.size()), options, std::same_as<T, double>);
    best.device = call.compute(cost, [&](Place place) {
        const Source<T> source(call, values, shape, Gaps::Allowed, place);
        GrowingWorkspace<T> room(place);
        T* const filled = source.hasGaps() ? room.get(source.size()) : nullptr;
        for (unsigned start = 0; start < options.starts; ++start) {
            std::vector<Tensor<T>> from = fillAndStart(source, filled, options, start);
            // A start's signs are arbitrary.
            for (std::size_t mode = 0; options.nonNegative && mode < from.size(); ++mode) {
                for (T& entry : from[mode].values) {
                    entry = std::abs(entry);
                }
            }
            Decomposition<CpModel<T>> found = iterate(source, from, options, {start, filled});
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
    const detail::TensorCall call("TensorKernels::rebuild", GpuLab::Device::Cpu);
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
