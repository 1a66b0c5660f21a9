// Sweeps, until one gains too little. After each, missing entries take the model's values, so that
// they come to have no say in the fit.
#include "cp/non_negative.h"
#include "cp/rungs.h"

namespace TensorKernels::detail {

template <class T>
Decomposition<CpModel<T>> iterate(const Source<T>& source, const std::vector<Tensor<T>>& from,
                                  const CpOptions& options, Attempt<T> attempt) {
    T* const filled = attempt.filled;
    Factors<T> factors(from, source.place(),
                       options.nonNegative ? floorShare * std::sqrt(source.squares()) : 0);
    Sweeper<T> sweeper(filled != nullptr ? filled : source.values(), factors);
    const auto measureError = [&] {
        return source.errorFor(factors.compareWith(source.values(), filled));
    };

    Decomposition<CpModel<T>> found{.model = {}, .error = HUGE_VAL, .converged = false};
    bool isMeasured = filled != nullptr;
    while (!found.converged && found.iterations < options.iterations) {
        sweeper.sweepByDimensionTree();
        double before = isMeasured ? found.error : HUGE_VAL;
        if (!isMeasured) {
            // The sweep gives the error for nothing, but as a difference of two squares. Once the
            // fit is close, rounding loses that, and the error must be measured.
            const UpdateEffect effect = factors.effect();
            const double rest = source.squares() - effect.explained;
            isMeasured = rest <= 100 * epsilonOf<T> * source.squares();
            before = isMeasured ? HUGE_VAL : source.errorFor(rest + effect.gain);
            found.error = source.errorFor(rest);
        }
        if (isMeasured) {
            found.error = measureError();
        }
        if (filled != nullptr) {
            sweeper.forget();
        }
        found.converged = found.error == 0 || before - found.error <= options.stop;
        tell(options.onProgress,
             {attempt.start, source.shape().size(), ++found.iterations, found.error});
    }
    found.error = isMeasured ? found.error : measureError();
    found.model = factors.model();
    return found;
}

template Decomposition<CpModel<float>>
iterate(const Source<float>&, const std::vector<Tensor<float>>&, const CpOptions&, Attempt<float>);
template Decomposition<CpModel<double>> iterate(const Source<double>&,
                                                const std::vector<Tensor<double>>&,
                                                const CpOptions&, Attempt<double>);

} // namespace TensorKernels::detail
