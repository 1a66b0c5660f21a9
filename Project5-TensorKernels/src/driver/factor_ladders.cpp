#include "driver/factor_ladders.h"

#include <fmt/format.h>

#include <gpulab/harness/rung_table.h>

#include "core/call.h"

namespace TensorKernels::Driver {
namespace {

using namespace GpuLab::Harness;

constexpr std::size_t tallColumns = 64;

// Small enough for every rung.
std::vector<std::pair<const char*, MatrixRecipe>> awkwardMatrices() {
    constexpr MatrixShape tall{1009, 23};
    return {{"prime sizes", {{101, 67}}},
            {"wide", {{23, 211}}},
            {"condition 1e15", {tall, Spectrum::Geometric, 1e15}},
            {"rank-deficient", {.shape = tall, .leading = 11}},
            {"zero", {.shape = tall, .largest = 0}},
            {"tiny", {{4, 3}}},
            {"one row", {{1, 101}}},
            {"one column", {{101, 1}}},
            {"entries near 1e150", {.shape = tall, .largest = 1e152}},
            {"entries near 1e-150", {.shape = tall, .largest = 1e-148}}};
}

Ladder squareLadder(const Factorisation& kind) {
    Ladder ladder = kind.ladder;
    ladder.title += " TESTS";
    ladder.makeProblem = [=](std::size_t n, std::uint64_t seed) {
        return kind.ofDoubles({{n, n}}, seed);
    };
    ladder.cases = [=](std::size_t size) {
        std::vector<Case> cases{
            {"float64", size},
            {"float32", size,
             [=](std::size_t n, std::uint64_t seed) { return kind.ofFloats({{n, n}}, seed); },
             true}};
        for (const auto& awkward : awkwardMatrices()) {
            cases.push_back(fixedCase(awkward.first, 1, [=](std::uint64_t seed) {
                return kind.ofDoubles(awkward.second, seed);
            }));
        }
        return cases;
    };
    ladder.benchSizes = powersOfTwo(8, 11, 1);
    ladder.summary = Summary{{}, "worst residual, of 30 allowed"};
    ladder.unit = "rows and columns";
    return ladder;
}

// Its problems are shapeOf(size), which has `entriesEach` entries for each of the size.
template <class ShapeOf>
Ladder shapedLadder(const Factorisation& kind, std::size_t entriesEach, std::size_t leastSize,
                    ShapeOf shapeOf) {
    Ladder ladder = kind.ladder;
    ladder.makeProblem = [=](std::size_t size, std::uint64_t seed) {
        return kind.ofDoubles({shapeOf(size)}, seed);
    };
    ladder.cases = [=](std::size_t n) {
        const std::size_t size = std::max(detail::productOf({n, n}) / entriesEach, leastSize);
        return std::vector<Case>{{"float64", size},
                                 {"float32", size,
                                  [=](std::size_t each, std::uint64_t seed) {
                                      return kind.ofFloats({shapeOf(each)}, seed);
                                  },
                                  true}};
    };
    return ladder;
}

} // namespace

Ladders factorLadders(const Factorisation& kind) {
    Ladder tall = shapedLadder(kind, tallColumns, 2 * tallColumns,
                               [](std::size_t rows) { return MatrixShape{rows, tallColumns}; });
    tall.isQuickWhenSmall = false;
    tall.key += "_tall";
    tall.title = fmt::format("TALL {} TESTS", tall.title);
    tall.benchSizes = powersOfTwo(12, 18, 3);
    tall.unit = fmt::format("rows of {} columns", tallColumns);

    const std::size_t side = kind.batchedSide;
    Ladder batched = shapedLadder(
        kind, side * side, 2, [side](std::size_t count) { return MatrixShape{side, side, count}; });
    std::erase_if(batched.rungs, [](const RungInfo& rung) { return rung.isSubmitted(); });
    batched.key += "_batched";
    batched.title = fmt::format("BATCHED {} TESTS", batched.title);
    batched.benchSizes = {1, 10, 100, 1000};
    batched.unit = fmt::format("matrices of {0} x {0}", side);
    Ladders ladders{squareLadder(kind), tall, batched};
    ladders.front().grid = gridOf(kind);
    for (Ladder& ladder : ladders) {
        ladder.driverSize = factorDriverSize;
        ladder.emulatedSize = factorEmulatedSize;
    }
    return ladders;
}

std::string describeMatrices(MatrixShape shape) {
    detail::TensorCall("-N", GpuLab::Device::Cpu)
        .requireInt("the number of a matrix's entries", shape.rows, shape.columns);
    return (shape.count == 1 ? "" : fmt::format("{} of ", shape.count)) +
           detail::describeSizes({shape.rows, shape.columns});
}

} // namespace TensorKernels::Driver
