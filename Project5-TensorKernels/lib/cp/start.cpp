// Where alternating least squares starts.
#include "cp/rungs.h"
#include "tensor/leading.h"

namespace TensorKernels::detail {
namespace {

// The singular vectors of a longer mode would cost more than the iterations that they save.
constexpr std::size_t mostSvdSize = 2048;

// Exact singular vectors can be a saddle, from which no sweep moves: those of a diagonal tensor
// with equal entries, for one.
constexpr double disturbance = 0.01;

} // namespace

template <class T>
std::vector<Tensor<T>> startOf(const T* x, const Shape& shape, const CpOptions& options,
                               unsigned start, Place place) {
    const std::size_t rank = options.rank;
    std::vector<Tensor<T>> factors;
    for (std::size_t mode = 0; mode < shape.size(); ++mode) {
        tell(options.onProgress, {start, mode});
        const std::size_t size = shape[mode];
        factors.push_back({{size, rank}, std::vector<T>(size * rank)});
        if (mode == firstModeOf(shape)) {
            continue;
        }
        Tensor<T> leading{{size, 0}, {}};
        if (start == 0 && options.startsFromSvd && size <= mostSvdSize) {
            const Cut cut{.mostRank = rank, .route = Route::Gram};
            leading = leadingVectors(x, viewAlong(shape, mode), cut, place).vectors;
        }
        const std::size_t known = leading.shape[1];
        const auto small = static_cast<T>(disturbance / std::sqrt(size));
        for (std::size_t i = 0; i < size; ++i) {
            for (std::size_t r = 0; r < rank; ++r) {
                const T draw = randomEntry<T>(options.seed, start * mostModes + mode, r * size + i);
                factors[mode].values[i * rank + r] =
                    r < known ? leading.values[i * known + r] + small * draw : draw;
            }
        }
    }
    return factors;
}

template std::vector<Tensor<float>> startOf(const float*, const Shape&, const CpOptions&, unsigned,
                                            Place);
template std::vector<Tensor<double>> startOf(const double*, const Shape&, const CpOptions&,
                                             unsigned, Place);

} // namespace TensorKernels::detail
