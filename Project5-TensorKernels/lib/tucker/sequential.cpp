// The sequentially truncated HOSVD (Vannieuwenhoven, Vandebril and Meerbergen, 2012). The tensor
// shrinks as soon as a factor is known, so only the first mode meets the whole of it.
#include "tucker/rungs.h"

namespace TensorKernels::detail {

template <class T>
PlacedTucker<T> sequentialHosvd(const Source<T>& source, const TuckerOptions& options,
                                Route route) {
    const Shape& shape = source.shape();
    // A mode costs its size for each entry. It goes early if that is little for what it removes.
    const Shape order = modesBy(shape.size(), [&](std::size_t mode) {
        const auto size = static_cast<double>(shape[mode]);
        const auto removed = static_cast<double>(shape[mode] - options.ranks[mode]);
        return options.tolerance ? size : removed > 0 ? size * size / removed : HUGE_VAL;
    });
    std::vector<Tensor<T>> factors(shape.size());
    PlacedTensor<T> core(source.values(), shape, source.place());
    ErrorBudget<T> budget(options.tolerance, source.squares(), shape.size());
    Progress progress;
    for (const std::size_t mode : order) {
        tell(options.onProgress, progress);
        factors[mode] = budget
                            .cut(core.values(), viewAlong(core.shape(), mode), options.ranks[mode],
                                 route, source.place())
                            .vectors;
        core = core.times(mode, factors[mode].values);
        ++progress.modes;
    }
    return {core, std::move(factors)};
}

template PlacedTucker<float> sequentialHosvd(const Source<float>&, const TuckerOptions&, Route);
template PlacedTucker<double> sequentialHosvd(const Source<double>&, const TuckerOptions&, Route);

} // namespace TensorKernels::detail
