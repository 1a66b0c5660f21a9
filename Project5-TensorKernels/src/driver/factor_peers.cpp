// The peers of QR and of the SVD, and the shapes on which each could be the fastest.
#include "driver/factor_ladders.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;
using Peers::Division;
using Peers::Eigensolver;

// A loop takes as long for each matrix, and so does a batched call that fills the GPU many times
// over. Some of those refuse a larger batch.
constexpr std::size_t loopedMatrices = 4;
constexpr std::size_t batchedMatrices = 1 << 15;
constexpr std::size_t eigensolvedMatrices = 1 << 13;

RungInfo peerNamed(const char* name) {
    return {.name = name, .processor = Processor::Gpu, .headlineOnly = true};
}

std::size_t shorterSide(const MatrixRecipe& recipe) {
    return std::min(recipe.shape.rows, recipe.shape.columns);
}

std::size_t longerSide(const MatrixRecipe& recipe) {
    return std::max(recipe.shape.rows, recipe.shape.columns);
}

// It gives each matrix to a few threads, so a long one takes far longer than with any other peer.
bool suitsBatchedGeqrf(const MatrixRecipe& recipe) {
    const auto [rows, columns, count] = recipe.shape;
    return rows * columns <= (count == 1 ? 1 << 13 : 1 << 17);
}

bool suitsGeqrfWithQ(const MatrixRecipe& recipe) {
    return recipe.shape.rows <= recipe.shape.columns && suitsBatchedGeqrf(recipe);
}

bool isNotWide(const MatrixRecipe& recipe) {
    return recipe.shape.rows >= recipe.shape.columns;
}

bool isTwiceAsTall(const MatrixRecipe& recipe) {
    return recipe.shape.rows >= 2 * recipe.shape.columns;
}

bool suitsBatchedGesvdj(const MatrixRecipe& recipe) {
    return longerSide(recipe) <= Peers::mostBatchedJacobiSide;
}

bool isBatch(const MatrixRecipe& recipe) {
    return recipe.shape.count > 1;
}

bool isOblong(const MatrixRecipe& recipe) {
    return longerSide(recipe) >= 2 * shorterSide(recipe);
}

bool hasSmallR(const MatrixRecipe& recipe) {
    return shorterSide(recipe) <= Peers::mostBatchedJacobiSide;
}

bool suitsCholeskyFirst(const MatrixRecipe& recipe) {
    return isOblong(recipe) && (!isBatch(recipe) || hasSmallR(recipe));
}

bool suitsCholeskyLoop(const MatrixRecipe& recipe) {
    return isOblong(recipe) && !suitsCholeskyFirst(recipe);
}

// The batched Jacobi is ahead of the next two wherever it takes the matrix, or its R. gesvd is
// never ahead of them all.
bool suitsGesvdpPeer(const MatrixRecipe& recipe) {
    return !suitsBatchedGesvdj(recipe) && !(isOblong(recipe) && hasSmallR(recipe));
}

bool suitsGesvdjPeer(const MatrixRecipe& recipe) {
    return suitsGesvdpPeer(recipe) && !isOblong(recipe) && shorterSide(recipe) <= 600;
}

bool suitsSyevjBatched(const MatrixRecipe& recipe) {
    return isBatch(recipe) && hasSmallR(recipe);
}

// A maker of plans, with its choices made.
template <auto Make, auto... Choices, class Job>
Peers::OwnedPlan planned(const Job& job) {
    return Make(job, Choices...);
}

} // namespace

#define GPULAB_PLAN(...) GPULAB_IF_CUDA((planned<__VA_ARGS__>))

template <class T>
std::vector<FactorRung<QrJob<T>>> qrPeers() {
    return {{peerNamed("batched geqrf"), nullptr, suitsBatchedGeqrf,
             GPULAB_PLAN(Peers::batchedGeqrf<T>), SIZE_MAX, Peer::Kind::DoesLess},
            {peerNamed("batched geqrf of A and I"), nullptr, suitsGeqrfWithQ,
             GPULAB_PLAN(Peers::batchedGeqrfWithQ<T>)},
            {peerNamed("CholeskyQR2 with inverses"), nullptr, isTwiceAsTall,
             GPULAB_PLAN(Peers::choleskyQr2<T>, Division::Inverse), batchedMatrices},
            {peerNamed("CholeskyQR2"), nullptr, isNotWide,
             GPULAB_PLAN(Peers::choleskyQr2<T>, Division::Solve), batchedMatrices},
            {peerNamed("geqrf and orgqr"), GPULAB_IF_CUDA(cusolverQr<T>), nullptr, nullptr,
             loopedMatrices}};
}

template <class T>
std::vector<FactorRung<SvdJob<T>>> svdPeers() {
    constexpr Peer::Kind approximate = Peer::Kind::Approximate;
    return {{peerNamed("batched gesvdj"), nullptr, suitsBatchedGesvdj,
             GPULAB_PLAN(Peers::batchedGesvdj<T>), batchedMatrices},
            {peerNamed("CholeskyQR2 with inverses, then SVD"), nullptr, suitsCholeskyFirst,
             GPULAB_PLAN(Peers::choleskyQr2Svd<T>, Division::Inverse), batchedMatrices},
            {peerNamed("CholeskyQR2, then SVD"), nullptr, suitsCholeskyFirst,
             GPULAB_PLAN(Peers::choleskyQr2Svd<T>, Division::Solve), batchedMatrices},
            {peerNamed("loop of CholeskyQR2 and SVD"), nullptr, suitsCholeskyLoop,
             GPULAB_PLAN(Peers::choleskyQr2Svd<T>, Division::Inverse), 1},
            {peerNamed("gesvdp"), GPULAB_IF_CUDA(gesvdp<T>), suitsGesvdpPeer, nullptr, 1},
            {peerNamed("gesvdj"), GPULAB_IF_CUDA(gesvdj<T>), suitsGesvdjPeer, nullptr, 1},
            {peerNamed("gesvda"), nullptr, isBatch, GPULAB_PLAN(Peers::gesvda<T>),
             eigensolvedMatrices, approximate},
            {peerNamed("Gram and eigenvectors"), nullptr, nullptr,
             GPULAB_PLAN(Peers::gramSvd<T>, Eigensolver::DivideAndConquer), eigensolvedMatrices,
             approximate},
            {peerNamed("Gram and syevjBatched"), nullptr, suitsSyevjBatched,
             GPULAB_PLAN(Peers::gramSvd<T>, Eigensolver::Jacobi), batchedMatrices, approximate}};
}

template std::vector<FactorRung<QrJob<float>>> qrPeers();
template std::vector<FactorRung<QrJob<double>>> qrPeers();
template std::vector<FactorRung<SvdJob<float>>> svdPeers();
template std::vector<FactorRung<SvdJob<double>>> svdPeers();

} // namespace TensorKernels::Driver
