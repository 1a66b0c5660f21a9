// The shapes on which the library is compared with its peers. Most sizes are just past a power of
// two, where a kernel gives way to the next and its tiles are emptiest.
#include <fmt/ranges.h>

#include "driver/factor_ladders.h"
#include "driver/tensor_problem.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;

constexpr std::array<std::size_t, 14> shorterSides{2,  3,  5,  9,   16,  17,  32,
                                                   33, 64, 65, 129, 257, 513, 1024};
constexpr std::array<std::size_t, 9> gridRanks{2, 3, 5, 9, 17, 33, 65, 129, 256};
constexpr std::array precisions{Precision::Float32, Precision::Float64};

std::string nameOf(Precision precision) {
    return precision == Precision::Float32 ? typeName<float> : typeName<double>;
}

// Conditioned well enough for the peers that square the condition number.
ProblemMaker matricesOf(const Factorisation& kind, MatrixShape shape, Precision precision) {
    const bool inFloats = precision == Precision::Float32;
    return [make = inFloats ? kind.ofFloats : kind.ofDoubles,
            recipe = MatrixRecipe{shape, Spectrum::Even, inFloats ? 1e2 : 1e4}](
               std::size_t, std::uint64_t seed) { return make(recipe, seed); };
}

// Enough to fill the GPU. Its count is 0 if not even two such matrices are so small.
MatrixShape batchOfSome(std::size_t rows, std::size_t columns) {
    const std::size_t count = std::min<std::size_t>((1 << 22) / (rows * columns), 1 << 17);
    return {rows, columns, count < 2 ? 0 : count};
}

std::vector<std::pair<const char*, MatrixShape>> shapesWithSide(std::size_t k) {
    const std::size_t length = std::clamp<std::size_t>((1 << 21) / k, 4 * k, 1 << 17) + 1;
    return {{"one square", {k, k}},
            {"one tall", {length, k}},
            {"one wide", {k, length}},
            {"batch square", batchOfSome(k, k)},
            {"batch tall", batchOfSome(k < 256 ? 16 * k + 3 : 4 * k + 3, k)},
            {"batch wide", batchOfSome(k, 2 * k + 1)}};
}

} // namespace

Headline headlineOf(const Factorisation& kind, std::string key, MatrixShape shape,
                    Precision precision) {
    return {std::move(key), shape.count > 1 ? shape.count : shape.rows, "library", kind.peers,
            matricesOf(kind, shape, precision)};
}

Grid gridOf(const Factorisation& kind) {
    Grid grid{kind.ladder.key, kind.ladder.title, "shorter side", "library", kind.peers};
    for (const Precision precision : precisions) {
        for (const std::size_t k : shorterSides) {
            for (const auto& [name, shape] : shapesWithSide(k)) {
                if (shape.count > 0) {
                    grid.cells.push_back({nameOf(precision) + " " + name, std::to_string(k),
                                          describeMatrices(shape) + " " + nameOf(precision),
                                          shape.count * shape.rows * shape.columns,
                                          matricesOf(kind, shape, precision)});
                }
            }
        }
    }
    return grid;
}

Grid withTensorCells(Grid grid, TensorMaker ofFloats, TensorMaker ofDoubles,
                     bool (*takes)(const Shape&, std::size_t)) {
    const std::vector<Shape> shapes{{257, 257, 257}, {65, 65, 65}, {600, 96, 41}, {49, 48, 47, 40}};
    for (const Precision precision : precisions) {
        const TensorMaker make = precision == Precision::Float32 ? ofFloats : ofDoubles;
        for (const Shape& shape : shapes) {
            for (const std::size_t rank : gridRanks) {
                if (takes(shape, rank)) {
                    grid.cells.push_back(
                        {fmt::format("{} {}", nameOf(precision), fmt::join(shape, "x")),
                         std::to_string(rank),
                         fmt::format("{} {} at rank {}", describeSizes(shape), nameOf(precision),
                                     rank),
                         productOf(shape),
                         [=](std::size_t, std::uint64_t seed) { return make(shape, rank, seed); }});
                }
            }
        }
    }
    return grid;
}

} // namespace TensorKernels::Driver
