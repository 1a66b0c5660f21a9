#include "qr/cholesky.h"

namespace TensorKernels::detail {
namespace {

struct OneLane {
    static constexpr unsigned first = 0;
    static constexpr unsigned count = 1;

    template <class T>
    static T sum(T value) {
        return value;
    }
    template <class T>
    static T overRoot(T value) {
        return 1 / std::sqrt(value);
    }
};

// A pivot that is not positive gives NaNs, which judgeRow finds.
template <class T>
void eliminate(const CholeskyStep<T>& step, std::size_t matrix) {
    const std::size_t n = step.n;
    for (std::size_t i = 0; i < n; ++i) {
        T* const r = step.factor().row(matrix, i);
        T* const inverse = step.inverse().row(matrix, i);
        std::copy_n(step.gram().row(matrix, i) + i, n - i, std::fill_n(r, i, T{0}));
        r[i] += step.columns[matrix * n + i].shift;
        *std::fill_n(inverse, i, T{0}) = 1;
        for (std::size_t pivot = 0; pivot < i; ++pivot) {
            const T* const ofR = step.factor().row(matrix, pivot);
            const T* const ofInverse = step.inverse().row(matrix, pivot);
            const auto subtract = [factor = ofR[i]](T own, T other) {
                return own - factor * other;
            };
            std::transform(r + i, r + n, ofR + i, r + i, subtract);
            std::transform(inverse, inverse + pivot + 1, ofInverse, inverse, subtract);
        }
        const auto divide = [root = std::sqrt(r[i])](T entry) { return entry / root; };
        std::transform(r + i, r + n, r + i, divide);
        std::transform(inverse, inverse + i + 1, inverse, divide);
    }
}

} // namespace

template <class T>
bool choleskyOnCpu(const CholeskyStep<T>& step) {
    bool needsMore = false;
    for (std::size_t matrix = 0; matrix < step.count; ++matrix) {
        for (unsigned j = 0; j < step.n; ++j) {
            needsMore |= step.inspectColumn(matrix, j, OneLane{});
        }
        eliminate(step, matrix);
        MatrixFacts& facts = step.matrices[matrix];
        for (unsigned i = 0; i < step.n; ++i) {
            facts.growth += step.judgeRow(matrix, i, OneLane{});
        }
        facts.isUnsafe |= facts.growth > step.mostGrowth() ? 1 : 0;
    }
    return needsMore;
}

template bool choleskyOnCpu(const CholeskyStep<float>&);
template bool choleskyOnCpu(const CholeskyStep<double>&);

} // namespace TensorKernels::detail
