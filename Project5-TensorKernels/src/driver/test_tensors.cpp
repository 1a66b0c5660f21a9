#include "driver/test_tensors.h"

#include <numeric>

#include "tensor/compare.h"

namespace TensorKernels::Driver {

using namespace detail;

namespace {

template <class T>
void fillFromStream(std::span<T> values, std::uint64_t seed, std::uint64_t stream) {
    constexpr std::uint64_t apartFromStarts = std::uint64_t{1} << 31;
    parallelRanges(values.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            values[i] = randomEntry<T>(seed, apartFromStarts + stream, i);
        }
    });
}

template <class T>
GpuLab::HostBuffer<T> drawsFor(const Tensor<T>& tensor, std::uint64_t seed, std::uint64_t stream) {
    GpuLab::HostBuffer<T> draws(tensor.values.size());
    fillFromStream(draws.span(), seed, stream);
    return draws;
}

template <class T, class Mix>
void mixIn(Tensor<T>& tensor, const GpuLab::HostBuffer<T>& draws, Mix mix) {
    T* const values = tensor.values.data();
    parallelRanges(draws.size(), [&](std::size_t begin, std::size_t end) {
        std::transform(values + begin, values + end, draws.data() + begin, values + begin, mix);
    });
}

// `left` is the core, contracted along the modes before `mode`.
template <class T, class Entry>
double finishEntry(const TuckerModel<T>& model, const Shape& index, std::size_t mode,
                   std::span<const Entry> left) {
    if (mode == index.size()) {
        return left.front();
    }
    const std::size_t rank = model.core.shape[mode];
    std::vector<double> sums(left.size() / rank);
    for (std::size_t r = 0; r < rank; ++r) {
        const double factor = model.factors[mode].values[index[mode] * rank + r];
        for (std::size_t i = 0; i < sums.size(); ++i) {
            sums[i] += factor * left[r * sums.size() + i];
        }
    }
    return finishEntry<T, double>(model, index, mode + 1, sums);
}

} // namespace

template <class T>
Tensor<T> randomTensor(const Shape& shape, std::uint64_t seed, std::uint64_t stream) {
    Tensor<T> tensor{shape, std::vector<T>(productOf(shape))};
    fillFromStream<T>(tensor.values, seed, stream);
    return tensor;
}

template <class T>
CpModel<T> randomCp(const Shape& shape, std::size_t rank, std::uint64_t seed) {
    CpModel<T> model;
    for (std::size_t r = 0; r < rank; ++r) {
        model.weights.push_back(2 - static_cast<T>(r) / static_cast<T>(rank));
    }
    for (const std::size_t size : shape) {
        model.factors.push_back(randomTensor<T>({size, rank}, seed, model.factors.size()));
    }
    return model;
}

template <class T>
TuckerModel<T> randomTuckerOf(const Shape& shape, const Shape& ranks, std::uint64_t seed) {
    TuckerModel<T> model{randomTensor<T>(ranks, seed, mostModes), {}};
    for (std::size_t mode = 0; mode < shape.size(); ++mode) {
        model.factors.push_back(randomTensor<T>({shape[mode], ranks[mode]}, seed, mode));
    }
    return model;
}

template <class T>
TrainModel<T> randomTrain(const Shape& shape, std::size_t rank, std::uint64_t seed) {
    TrainModel<T> model;
    for (std::size_t mode = 0; mode < shape.size(); ++mode) {
        model.cores.push_back(randomTensor<T>(
            {mode == 0 ? 1 : rank, shape[mode], mode + 1 == shape.size() ? 1 : rank}, seed, mode));
    }
    return model;
}

template <class T>
Tensor<T> hilbertTensor(const Shape& shape) {
    Tensor<T> tensor{shape, std::vector<T>(productOf(shape))};
    for (std::size_t i = 0; i < tensor.values.size(); ++i) {
        const Shape index = indexOf(i, shape);
        tensor.values[i] = 1 / static_cast<T>(std::reduce(index.begin(), index.end()) + 1);
    }
    return tensor;
}

template <class T>
Tensor<T> withNoise(Tensor<T> tensor, double level, std::uint64_t seed) {
    const GpuLab::HostBuffer<T> noise = drawsFor(tensor, seed, mostModes + 1);
    const auto squaresOf = [&](const T* values) {
        return compare<T>(values, noise.size(), 0, nullptr, {}).squares;
    };
    const auto scale = static_cast<T>(
        level * std::sqrt(squaresOf(tensor.values.data()) / squaresOf(noise.data())));
    mixIn(tensor, noise, [scale](T value, T more) { return value + scale * more; });
    return tensor;
}

template <class T>
Tensor<T> withGaps(Tensor<T> tensor, double share, std::uint64_t seed) {
    mixIn(tensor, drawsFor(tensor, seed, mostModes + 2), [share](T value, T draw) {
        return std::abs(draw) < share ? std::numeric_limits<T>::quiet_NaN() : value;
    });
    return tensor;
}

Shape indexOf(std::size_t place, const Shape& shape) {
    Shape index(shape.size());
    for (std::size_t mode = shape.size(); mode-- > 0; place /= shape[mode]) {
        index[mode] = place % shape[mode];
    }
    return index;
}

template <class T>
double entryOf(const CpModel<T>& model, const Shape& index) {
    const std::size_t rank = model.weights.size();
    double sum = 0;
    for (std::size_t r = 0; r < rank; ++r) {
        double product = model.weights[r];
        for (std::size_t mode = 0; mode < index.size(); ++mode) {
            product *= model.factors[mode].values[index[mode] * rank + r];
        }
        sum += product;
    }
    return sum;
}

template <class T>
double entryOf(const TuckerModel<T>& model, const Shape& index) {
    return finishEntry<T, T>(model, index, 0, model.core.values);
}

template <class T>
Entries entriesOf(const TuckerModel<T>& model) {
    const std::size_t size = model.factors[0].shape[0];
    const std::size_t rank = model.core.shape[0];
    const Chunks slice{model.core.values.size() / rank, 256};
    const auto slices = std::make_shared<GpuLab::HostBuffer<double>>(size * slice.size);
    parallelFor(slice.count(), [&](std::size_t part, std::size_t) {
        for (std::size_t i = 0; i < size; ++i) {
            double* const sums = slices->data() + i * slice.size;
            std::fill(sums + slice.begin(part), sums + slice.end(part), 0);
            for (std::size_t r = 0; r < rank; ++r) {
                const double factor = model.factors[0].values[i * rank + r];
                for (std::size_t j = slice.begin(part), end = slice.end(part); j < end; ++j) {
                    sums[j] += factor * model.core.values[r * slice.size + j];
                }
            }
        }
    });
    return [&model, slices, each = slice.size](const Shape& index) {
        return finishEntry<T, double>(model, index, 1,
                                      slices->span().subspan(index[0] * each, each));
    };
}

template <class T>
double entryOf(const TrainModel<T>& model, const Shape& index) {
    std::vector<double> row{1};
    for (std::size_t mode = 0; mode < index.size(); ++mode) {
        const Tensor<T>& core = model.cores[mode];
        std::vector<double> next(core.shape[2]);
        for (std::size_t p = 0; p < row.size(); ++p) {
            for (std::size_t q = 0; q < next.size(); ++q) {
                next[q] +=
                    row[p] * core.values[(p * core.shape[1] + index[mode]) * next.size() + q];
            }
        }
        row = std::move(next);
    }
    return row.front();
}

double sampledSize(std::size_t entries, const std::function<double(std::size_t)>& entry) {
    constexpr std::size_t samples = 4096;
    const bool takesAll = entries <= 4 * samples;
    std::vector<double> values(takesAll ? entries : samples);
    const Chunks parts{values.size(), 128};
    parallelFor(parts.count(), [&](std::size_t part, std::size_t) {
        for (std::size_t i = parts.begin(part); i < parts.end(part); ++i) {
            const double along = (randomEntry<double>(0, 0, i) + 1) / 2;
            values[i] = entry(
                takesAll ? i : static_cast<std::size_t>(along * static_cast<double>(entries)));
        }
    });
    return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
                     static_cast<double>(values.size()));
}

#define GPULAB_INSTANTIATE_TEST_TENSORS(T)                                                         \
    template Tensor<T> randomTensor(const Shape&, std::uint64_t, std::uint64_t);                   \
    template CpModel<T> randomCp(const Shape&, std::size_t, std::uint64_t);                        \
    template TuckerModel<T> randomTuckerOf(const Shape&, const Shape&, std::uint64_t);             \
    template TrainModel<T> randomTrain(const Shape&, std::size_t, std::uint64_t);                  \
    template Tensor<T> hilbertTensor(const Shape&);                                                \
    template Tensor<T> withNoise(Tensor<T>, double, std::uint64_t);                                \
    template Tensor<T> withGaps(Tensor<T>, double, std::uint64_t);                                 \
    template double entryOf(const CpModel<T>&, const Shape&);                                      \
    template Entries entriesOf(const TuckerModel<T>&);                                             \
    template double entryOf(const TuckerModel<T>&, const Shape&);                                  \
    template double entryOf(const TrainModel<T>&, const Shape&);
GPULAB_INSTANTIATE_TEST_TENSORS(float)
GPULAB_INSTANTIATE_TEST_TENSORS(double)

} // namespace TensorKernels::Driver
