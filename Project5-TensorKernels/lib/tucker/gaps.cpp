// Tucker with missing entries. They start as the mean, and take the model's values after each sweep
// of HOOI, so that they come to have no say. A rank that is more than the guesses can yet support
// would fit their errors, and keep them. So the ranks rise to those that are wanted.
#include <utility>

#include "tucker/rungs.h"

namespace TensorKernels::detail {

template <class T>
Decomposition<TuckerModel<T>> fitAroundGaps(const TensorCall& call, const Source<T>& source,
                                            const TuckerOptions& options) {
    constexpr unsigned usualSweeps = 500;
    constexpr unsigned roughSweeps = 10;
    const Place place = source.place();
    Workspace<T> filled(source.size(), place);
    compare(source.values(), source.size(), source.mean(), filled.data(), place);
    const auto complete = [&] {
        return Source<T>(call, filled.data(), source.shape(), Gaps::Refused, place);
    };
    const auto refill = [&](const TuckerModel<T>& model) {
        const TwoParts<T> parts = partsOf<T>({{model.core, place}, model.factors}, place);
        return source.errorFor(compare(source.values(), parts.asMatrix(), filled.data(), place));
    };

    for (std::size_t most = 1;; most += 1 + most / 2) {
        Shape ranks = options.ranks;
        for (std::size_t& rank : ranks) {
            rank = std::min(rank, most);
        }
        const bool isLast = ranks == options.ranks;
        const unsigned sweeps = !isLast                  ? roughSweeps
                                : options.iterations > 0 ? options.iterations
                                                         : usualSweeps;
        Decomposition<TuckerModel<T>> found{
            sequentialHosvd(complete(), {ranks}, Route::Best).onHost()};
        found.error = refill(found.model);
        found.converged = false;
        while (!found.converged && found.iterations < sweeps) {
            Decomposition<TuckerModel<T>> swept{std::move(found.model)};
            sweepByHooi(complete(), {.iterations = 1}, swept);
            found.model = std::move(swept.model);
            const double before = std::exchange(found.error, refill(found.model));
            found.converged = before - found.error <= (isLast ? options.stop : 1e-4);
            ++found.iterations;
            tell(options.onProgress,
                 isLast ? Progress{0, ranks.size(), found.iterations, found.error} : Progress{});
        }
        if (isLast) {
            return found;
        }
    }
}

template Decomposition<TuckerModel<float>> fitAroundGaps(const TensorCall&, const Source<float>&,
                                                         const TuckerOptions&);
template Decomposition<TuckerModel<double>> fitAroundGaps(const TensorCall&, const Source<double>&,
                                                          const TuckerOptions&);

} // namespace TensorKernels::detail
