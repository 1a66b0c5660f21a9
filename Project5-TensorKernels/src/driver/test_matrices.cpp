// A = U S Vt without a factorisation or a product. U is some columns of the Hartley transform,
// which are orthonormal, with a random sign for each row. V is a butterfly of random rotations.
#include "driver/test_matrices.h"

#include <numbers>

#include "core/passes.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;

struct Rotation {
    std::size_t first;
    std::size_t second;
    double cosine;
    double sine;
};

// Each angle is between 33 and 58 degrees, so every column gets a share of every other.
std::vector<Rotation> drawButterfly(std::size_t size, std::uint64_t seed, std::uint64_t stream) {
    std::vector<Rotation> rotations;
    for (std::size_t apart = 1; apart < size; apart *= 2) {
        for (std::size_t j = 0; j + apart < size; ++j) {
            if ((j & apart) == 0) {
                const auto draw = randomEntry<double>(seed, stream, rotations.size());
                const double t = std::copysign(0.3, draw) + draw / 4;
                rotations.push_back({j, j + apart, (1 - t * t) / (1 + t * t), 2 * t / (1 + t * t)});
            }
        }
    }
    return rotations;
}

std::vector<double> hartleyWave(std::size_t length) {
    std::vector<double> wave(length);
    for (std::size_t i = 0; i < length; ++i) {
        const double angle =
            2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(length);
        wave[i] = (std::cos(angle) + std::sin(angle)) / std::sqrt(length);
    }
    return wave;
}

} // namespace

std::vector<double> singularValuesOf(const MatrixRecipe& recipe) {
    std::vector<double> values(std::min(recipe.shape.rows, recipe.shape.columns),
                               recipe.rest * recipe.largest);
    const std::size_t leading = recipe.spectrum == Spectrum::Constant ? 1 : recipe.leading;
    for (std::size_t i = 0; i < leading; ++i) {
        const double along = i == 0 ? 0 : static_cast<double>(i) / static_cast<double>(leading - 1);
        values[i] = recipe.largest * (recipe.spectrum == Spectrum::Even
                                          ? 1 - along + along / recipe.condition
                                          : std::pow(recipe.condition, -along));
    }
    return values;
}

template <class T>
GpuLab::HostBuffer<T> makeMatrices(const MatrixRecipe& recipe, std::uint64_t seed) {
    const MatrixShape shape = recipe.shape;
    const std::size_t entries = shape.rows * shape.columns;
    GpuLab::HostBuffer<T> matrices(shape.count * entries);
    if (recipe.spectrum == Spectrum::Constant) {
        std::ranges::fill(matrices.span(), static_cast<T>(recipe.largest / std::sqrt(entries)));
        return matrices;
    }
    // A wide matrix is the transpose of a tall one.
    const bool isWide = shape.rows < shape.columns;
    const std::vector<double> values = singularValuesOf(recipe);
    const std::size_t k = values.size();
    const std::vector<double> wave = hartleyWave(entries / k);
    const Chunks parts{wave.size(), std::max<std::size_t>(256, 65536 / k)};
    parallelFor(shape.count * parts.count(), [&](std::size_t task, std::size_t) {
        const std::size_t number = task / parts.count();
        const std::size_t part = task % parts.count();
        const std::vector<Rotation> butterfly = drawButterfly(k, seed, 2 * number);
        T* const matrix = matrices.data() + number * entries;
        std::vector<double> row(k);
        for (std::size_t i = parts.begin(part); i < parts.end(part); ++i) {
            const double sign = randomEntry<double>(seed, 2 * number + 1, i) < 0 ? -1 : 1;
            for (std::size_t j = 0, phase = 0; j < k; ++j) {
                phase += phase + i < wave.size() ? i : i - wave.size();
                row[j] = sign * wave[phase] * values[j];
            }
            for (const auto& [first, second, cosine, sine] : butterfly) {
                const double x = row[first];
                row[first] = cosine * x - sine * row[second];
                row[second] = sine * x + cosine * row[second];
            }
            for (std::size_t j = 0; j < k; ++j) {
                matrix[isWide ? j * shape.columns + i : i * k + j] = static_cast<T>(row[j]);
            }
        }
    });
    return matrices;
}

template <class T>
GpuLab::HostBuffer<T> randomValues(std::size_t size, std::uint64_t seed) {
    GpuLab::HostBuffer<T> values(size);
    fillRandom(values.data(), size, seed, {});
    return values;
}

template GpuLab::HostBuffer<float> makeMatrices(const MatrixRecipe&, std::uint64_t);
template GpuLab::HostBuffer<double> makeMatrices(const MatrixRecipe&, std::uint64_t);
template GpuLab::HostBuffer<float> randomValues(std::size_t, std::uint64_t);
template GpuLab::HostBuffer<double> randomValues(std::size_t, std::uint64_t);

} // namespace TensorKernels::Driver
