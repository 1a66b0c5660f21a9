// Where alternating least squares starts.
#include "core/openblas.h"
#include "cp/rungs.h"
#include "qr/rungs.h"
#include "tensor/placed.h"
#include "tucker/rungs.h"

namespace TensorKernels::detail {
namespace {

// The singular vectors of a longer mode would cost more than the iterations that they save.
constexpr std::size_t mostSvdSize = 2048;

// Exact singular vectors can be a saddle, from which no sweep moves: those of a diagonal tensor
// with equal entries, for one.
constexpr double disturbance = 0.01;

// The columns of `leading`, disturbed, and then random ones.
template <class T>
Tensor<T> completed(const Tensor<T>& leading, const CpOptions& options, std::uint64_t stream) {
    const std::size_t size = leading.shape[0];
    const std::size_t known = leading.shape[1];
    const auto small = static_cast<T>(disturbance / std::sqrt(size));
    Tensor<T> factor{{size, options.rank}, std::vector<T>(size * options.rank)};
    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t r = 0; r < options.rank; ++r) {
            const T draw = randomEntry<T>(options.seed, stream, r * size + i);
            factor.values[i * options.rank + r] =
                r < known ? leading.values[i * known + r] + small * draw : draw;
        }
    }
    return factor;
}

// A start often ends with two components on one of the tensor's, and another missed. Making the
// columns orthogonal after each of the first sweeps keeps them apart (Sharan and Valiant, 2017).
template <class T>
void keepApart(const Source<T>& source, std::vector<Tensor<T>>& factors) {
    const std::size_t rank = factors.front().shape[1];
    std::vector<T> r(rank * rank);
    for (unsigned sweep = 0; sweep < 8; ++sweep) {
        factors = iterate(source, factors, {.iterations = 1}, {}).model.factors;
        for (Tensor<T>& factor : factors) {
            if (factor.shape[0] >= rank) {
                forEachBlasTask(1, [&, a = factor.values](std::size_t) {
                    lapackQr<T>(
                        {a.data(), factor.values.data(), r.data(), {factor.shape[0], rank}});
                });
            }
        }
    }
}

// The core with its first mode's slices made orthonormal. That changes only that mode's factor, and
// brings out the weak components as much as the strong.
template <class T>
Tensor<T> levelled(const Tensor<T>& core) {
    const std::size_t mode = firstModeOf(core.shape);
    const Cut whole{.mostRank = core.shape[mode], .route = Route::Qr};
    const Leading<T> turn =
        leadingVectors(core.values.data(), viewAlong(core.shape, mode), whole, {});
    Tensor<T> level = PlacedTensor<T>(core, {}).times(mode, turn.vectors.values).onHost();
    const ModeView view = viewAlong(level.shape, mode);
    std::vector<double> squares(view.size);
    for (std::size_t i = 0; i < level.values.size(); ++i) {
        squares[i / view.after % view.size] +=
            static_cast<double>(level.values[i]) * level.values[i];
    }
    const double rounding = squares[0] * std::pow(1000 * epsilonOf<T>, 2);
    for (std::size_t i = 0; i < level.values.size(); ++i) {
        level.values[i] *=
            static_cast<T>(normaliserOf(squares[i / view.after % view.size] + rounding));
    }
    return level;
}

// A tensor of rank R lies within the leading R singular vectors of each mode, so its Tucker core
// has the same components (Carroll, Pruzansky and Kruskal, 1980). On a small core several starts
// cost little, and so do the slow early sweeps.
template <class T>
std::vector<Tensor<T>> startFromCore(const Source<T>& source, const CpOptions& options,
                                     const Shape& ranks, unsigned starts) {
    const TuckerModel<T> small =
        sequentialHosvd(source, {.ranks = ranks, .onProgress = options.onProgress},
                        options.stop < 1e-10 ? Route::Best : Route::Gram)
            .onHost();
    const Place place = small.core.values.size() > 1 << 15 ? source.place() : Place{};
    const PlacedTensor<T> placed(small.core, place);
    const TensorCall call("TensorKernels::cp", GpuLab::Device::Cpu);
    const Source<T> core(call, placed.values(), placed.shape(), Gaps::Refused, place);
    const CpOptions rough{.rank = options.rank,
                          .iterations = 200,
                          .stop = std::min(1e-6, 100 * options.stop),
                          .startsFromSvd = false,
                          .seed = options.seed,
                          .onProgress = [&](const Progress&) {
                              tell(options.onProgress, {.modes = ranks.size() - 1});
                          }};
    const PlacedTensor<T> placedLevel(levelled(small.core), place);
    const Source<T> level(call, placedLevel.values(), placedLevel.shape(), Gaps::Refused, place);
    // Each of the two aids can mislead: one where components are much alike, the other in noise.
    Decomposition<CpModel<T>> best;
    for (unsigned start = 0; start < starts; ++start) {
        const bool isLevelled = start % 2 == 1;
        const Source<T>& first = isLevelled ? level : core;
        std::vector<Tensor<T>> factors = startOf(first, rough, start);
        if (start < 2) {
            keepApart(first, factors);
        }
        if (isLevelled) {
            CpOptions closely = rough;
            closely.stop = std::min(rough.stop, 1e-8);
            factors = iterate(level, factors, closely, {}).model.factors;
            // Its first factor is of no use here, and may have another size.
            const std::size_t mode = firstModeOf(core.shape());
            factors[mode] = startOf(core, rough, start)[mode];
        }
        Decomposition<CpModel<T>> found = iterate(core, factors, rough, {});
        if (start == 0 || found.error < best.error) {
            best = std::move(found);
        }
    }
    std::vector<Tensor<T>> factors = std::move(best.model.factors);
    for (std::size_t mode = 0; mode < factors.size(); ++mode) {
        factors[mode] =
            PlacedTensor<T>(small.factors[mode], {}).times(1, factors[mode].values).onHost();
    }
    return factors;
}

} // namespace

template <class T>
std::vector<Tensor<T>> startOf(const Source<T>& source, const CpOptions& options, unsigned start) {
    const Shape& shape = source.shape();
    const bool isFromSvd = start == 0 && options.startsFromSvd;
    Shape ranks = shape;
    for (std::size_t& rank : ranks) {
        rank = std::min(rank, options.rank);
    }
    const std::size_t coreStarts = std::min<std::size_t>(4, source.size() / productOf(ranks) / 8);
    if (isFromSvd && coreStarts >= 2 &&
        std::ranges::count_if(shape, [](std::size_t size) { return size > mostSvdSize; }) < 2) {
        return startFromCore(source, options, ranks, static_cast<unsigned>(coreStarts));
    }
    std::vector<Tensor<T>> factors;
    for (std::size_t mode = 0; mode < shape.size(); ++mode) {
        tell(options.onProgress, {start, mode});
        Tensor<T> leading{{shape[mode], 0}, {}};
        if (isFromSvd && mode != firstModeOf(shape) && shape[mode] <= mostSvdSize) {
            const Cut cut{.mostRank = options.rank, .route = Route::Gram};
            leading = leadingVectors(source.values(), viewAlong(shape, mode), cut, source.place())
                          .vectors;
        }
        factors.push_back(completed(leading, options, start * mostModes + mode));
    }
    return factors;
}

template std::vector<Tensor<float>> startOf(const Source<float>&, const CpOptions&, unsigned);
template std::vector<Tensor<double>> startOf(const Source<double>&, const CpOptions&, unsigned);

} // namespace TensorKernels::detail
