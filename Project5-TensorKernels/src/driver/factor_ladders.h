// What the ladders of QR and of the SVD share: the shapes, and the awkward matrices.
#pragma once

#include "driver/ladders.h"
#include "peers/peers.h"

namespace TensorKernels::Driver {

/// A row of such a ladder.
template <class Job>
struct FactorRung {
    GpuLab::Harness::RungInfo info;
    void (*run)(const Job&) = nullptr;
    bool (*suits)(const MatrixRecipe&) = nullptr;   ///< Null for a rung that takes any.
    Peers::OwnedPlan (*plan)(const Job&) = nullptr; ///< A peer's, in place of `run`.
    std::size_t mostMatrices = SIZE_MAX; ///< It is timed and judged on so many of a batch.
    GpuLab::Harness::Peer::Kind kind = GpuLab::Harness::Peer::Kind::Exact;
};

/// The rungs that only headlines and the grid run.
template <class T>
std::vector<FactorRung<detail::QrJob<T>>> qrPeers();
template <class T>
std::vector<FactorRung<detail::SvdJob<T>>> svdPeers();

/// The peers go before a submission's rungs, which some ladders drop.
template <class Row>
std::vector<Row> withPeers(std::vector<Row> rungs, const std::vector<Row>& peers) {
    rungs.insert(std::ranges::find_if(rungs, [](const Row& row) { return row.info.isSubmitted(); }),
                 peers.begin(), peers.end());
    return rungs;
}

template <class Row>
std::vector<GpuLab::Harness::Peer> namesOf(const std::vector<Row>& rows) {
    std::vector<GpuLab::Harness::Peer> peers(rows.size());
    std::ranges::transform(rows, peers.begin(), [](const Row& row) {
        return GpuLab::Harness::Peer{.rung = row.info.name, .kind = row.kind};
    });
    return peers;
}

inline constexpr std::size_t factorDriverSize = 512;
inline constexpr std::size_t factorEmulatedSize = 32;

/// A block takes larger matrices too, but is slow on them.
inline bool suitsOneBlock(const MatrixRecipe& recipe) {
    return recipe.shape.rows * recipe.shape.columns <= 1 << 15;
}

inline bool suitsOneThread(const MatrixRecipe& recipe) {
    return std::max(recipe.shape.rows, recipe.shape.columns) <= detail::mostThreadSide;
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
    std::vector<GpuLab::Harness::Peer> peers;
};

enum class Precision { Float32, Float64 };

/// The library against the fastest peer. Its size is the count of a batch, or else the rows.
GpuLab::Harness::Headline headlineOf(const Factorisation& kind, std::string key, MatrixShape shape,
                                     Precision precision = Precision::Float64);

/// One matrix and a batch, square, tall and wide, with a shorter side from 2 to 1024.
GpuLab::Harness::Grid gridOf(const Factorisation& kind);

/// Square, tall and batched. Their sizes are the side, the rows and the count. For -N each has
/// about N x N entries.
Ladders factorLadders(const Factorisation& kind);

/// "3 of 64 x 64". Throws InputError for a matrix that the library would refuse.
std::string describeMatrices(MatrixShape shape);

} // namespace TensorKernels::Driver
