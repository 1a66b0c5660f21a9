// What the ladders of QR and of the SVD share: the shapes, and the awkward matrices.
#pragma once

#include "driver/ladders.h"

namespace TensorKernels::Driver {

/// A row of such a ladder.
template <class Job>
struct FactorRung {
    GpuLab::Harness::RungInfo info;
    void (*run)(const Job&) = nullptr;
    bool (*suits)(const MatrixRecipe&) = nullptr; ///< Null for a rung that takes any.
};

inline constexpr std::size_t factorDriverSize = 512;

/// A block takes larger matrices too, but is slow on them.
inline bool suitsOneBlock(const MatrixRecipe& recipe) {
    return recipe.shape.rows * recipe.shape.columns <= 1 << 15;
}

/// A submission is given one matrix of doubles, no wider than tall, and of an everyday scale.
template <class T>
bool suitsSubmission(const MatrixRecipe& recipe) {
    return std::same_as<T, double> && recipe.shape.count == 1 &&
           recipe.shape.rows >= recipe.shape.columns && recipe.largest == 1;
}

struct Factorisation {
    GpuLab::Harness::Ladder ladder; ///< Its key, its name as the title, and its rungs.
    std::size_t batchedSide;
    std::function<OwnedProblem(const MatrixRecipe&, std::uint64_t seed)> ofFloats;
    std::function<OwnedProblem(const MatrixRecipe&, std::uint64_t seed)> ofDoubles;
};

/// Square, tall and batched. Their sizes are the side, the rows and the count. For -N each has
/// about N x N entries.
Ladders factorLadders(const Factorisation& kind);

/// "3 of 64 x 64". Throws InputError for a matrix that the library would refuse.
std::string describeMatrices(MatrixShape shape);

} // namespace TensorKernels::Driver
