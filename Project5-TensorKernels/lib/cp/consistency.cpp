// Core consistency (Bro and Kiers, 2003). A CP model is a Tucker model whose core has ones on its
// diagonal, and zeros elsewhere. If the core that best fits the same factors is far from that, the
// components interact, and the rank is too high.
#include <tensor_kernels/svd.h>

#include "cp/rungs.h"
#include "tucker/rungs.h"

namespace TensorKernels::detail {
namespace {

constexpr std::size_t largestCore = std::size_t{1} << 24;

// The transpose of the pseudo-inverse: U inv(S) Vt.
std::vector<double> dualOf(const Tensor<double>& factor) {
    const std::size_t rows = factor.shape[0];
    const std::size_t rank = factor.shape[1];
    const std::size_t k = std::min(rows, rank);
    Tensor<double> u{{rows, k}, std::vector<double>(rows * k)};
    std::vector<double> s(k);
    std::vector<double> vt(k * rank);
    svd(factor.values, {rows, rank}, u.values, s, vt, GpuLab::Device::Cpu);
    for (std::size_t i = 0; i < vt.size(); ++i) {
        vt[i] = s[i / rank] > 1e-12 * s[0] ? vt[i] / s[i / rank] : 0;
    }
    return PlacedTensor<double>(u, {}).times(1, vt).onHost().values;
}

} // namespace

template <class T>
double consistencyCall(std::span<const T> x, const Shape& shape, const CpModel<T>& model) {
    TensorCall call("TensorKernels::coreConsistency", GpuLab::Device::Cpu);
    const T* values = nullptr;
    call.add("X", x, shape, values);
    Tensor<T> filled = rebuild(model);
    if (filled.shape != shape) {
        call.refuse("the model is of " + describeSizes(filled.shape) + ", and X is " +
                    describeSizes(shape));
    }
    const std::size_t rank = model.weights.size();
    if (productOf(Shape(shape.size(), rank)) > largestCore) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    std::ranges::transform(x, filled.values, filled.values.begin(),
                           [](T entry, T guess) { return std::isnan(entry) ? guess : entry; });

    // The longest modes first, since they shrink it most. Each takes an equal root of the weights.
    PlacedTensor<T> core(filled.values.data(), shape, {});
    const double root = 1 / static_cast<double>(shape.size());
    for (const std::size_t mode :
         modesBy(shape.size(), [&](std::size_t m) { return -static_cast<double>(shape[m]); })) {
        const Tensor<T>& factor = model.factors[mode];
        Tensor<double> scaled{factor.shape, {factor.values.begin(), factor.values.end()}};
        for (std::size_t i = 0; i < scaled.values.size(); ++i) {
            const double weight = model.weights[i % rank];
            scaled.values[i] *=
                std::copysign(std::pow(std::abs(weight), root), mode == 0 ? weight : 1);
        }
        const std::vector<double> dual = dualOf(scaled);
        core = core.times(mode, {dual.begin(), dual.end()});
    }

    const std::size_t diagonalStep = rank == 1 ? 1 : (core.size() - 1) / (rank - 1);
    double squares = 0;
    for (std::size_t i = 0; i < core.size(); ++i) {
        const double departure = core.values()[i] - (i % diagonalStep == 0 ? 1.0 : 0.0);
        squares += departure * departure;
    }
    return 100 * (1 - squares / static_cast<double>(rank));
}

template double consistencyCall(std::span<const float>, const Shape&, const CpModel<float>&);
template double consistencyCall(std::span<const double>, const Shape&, const CpModel<double>&);

} // namespace TensorKernels::detail
