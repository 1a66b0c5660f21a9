// The higher-order SVD (De Lathauwer, De Moor and Vandewalle, 2000). Each factor holds the leading
// singular vectors of the whole tensor, unfolded along that mode.
#include "tensor/placed.h"
#include "tucker/rungs.h"

namespace TensorKernels::detail {

template <class T>
TuckerModel<T> classicHosvd(const Source<T>& source, const Shape& ranks,
                            std::optional<double> tolerance) {
    TuckerModel<T> model;
    PlacedTensor<T> core(source.values(), source.shape(), source.place());
    ErrorBudget<T> budget(tolerance, source.squares(), ranks.size());
    for (std::size_t mode = 0; mode < ranks.size(); ++mode) {
        model.factors.push_back(budget
                                    .cut(source.values(), viewAlong(source.shape(), mode),
                                         ranks[mode], Route::VendorSvd, source.place())
                                    .vectors);
        core = core.times(mode, model.factors.back().values);
    }
    model.core = core.onHost();
    return model;
}

template TuckerModel<float> classicHosvd(const Source<float>&, const Shape&, std::optional<double>);
template TuckerModel<double> classicHosvd(const Source<double>&, const Shape&,
                                          std::optional<double>);

} // namespace TensorKernels::detail
