#include "tensor/leading.h"

#include <numeric>

#include "core/openblas.h"
#include "eigen/eigensystem.h"
#include "svd/rungs.h"

namespace TensorKernels::detail {
namespace {

// How many times its rounding error a squared value must be, to count as resolved.
constexpr double resolution = 50;

// About the most that rounding adds to a sum of the Gram matrix's eigenvalues.
template <class T>
double gramNoise(std::size_t size, double squares) {
    return 4 * std::sqrt(size) * epsilonOf<T> * squares;
}

struct Kept {
    std::size_t rank;
    double dropped;
};

// `squares` are the squared singular values, from the largest down.
Kept chooseRank(const std::vector<double>& squares, const Cut& cut, double noise) {
    Kept kept{squares.size(), 0};
    double sum = 0;
    while (kept.rank > 1) {
        sum += squares[kept.rank - 1];
        if (kept.rank <= cut.mostRank && !(cut.allowance && sum + noise <= *cut.allowance)) {
            break;
        }
        kept = {kept.rank - 1, std::max(sum, 0.0) + noise};
    }
    return kept;
}

// entry(i, r) is entry i of vector r.
template <class T, class Entry>
Tensor<T> withSignsFixed(std::size_t size, std::size_t rank, Entry entry) {
    std::vector<T> largest(rank);
    Tensor<T> vectors{{size, rank}, std::vector<T>(size * rank)};
    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t r = 0; r < rank; ++r) {
            const T value = vectors.values[i * rank + r] = static_cast<T>(entry(i, r));
            largest[r] = std::abs(value) > std::abs(largest[r]) ? value : largest[r];
        }
    }
    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t r = 0; r < rank; ++r) {
            vectors.values[i * rank + r] *= largest[r] < 0 ? -1 : 1;
        }
    }
    return vectors;
}

// Waking OpenBLAS's threads for a small matrix gains nothing, and they would then slow ours.
void solveSmall(std::size_t entries, Place place, const std::function<void()>& solve) {
    if (place.onGpu || entries > 1 << 18) {
        solve();
    } else {
        forEachBlasTask(1, [&](std::size_t) { solve(); });
    }
}

// The Gram matrix's terms have type Term. Nothing if the route fails, or if the cut lies among
// values lost in rounding and another route may be taken.
template <class Term, class T>
std::optional<Leading<T>> byGram(const T* x, ModeView view, const Cut& cut, Place place) {
    const std::size_t n = view.size;
    if (cut.allowance && *cut.allowance < resolution * gramNoise<Term>(n, cut.squares)) {
        return std::nullopt;
    }
    Workspace<double> gram(n * n, place);
    if constexpr (std::same_as<Term, T>) {
        gramOfFibres(x, view, gram.data(), place);
    } else {
        gramInDoubles(x, view, gram.data(), place.stream);
    }
    const auto scale = scaleFor<double>(largestExponent(gram.data(), n * n, place));
    scaleValues(gram.data(), n * n, gram.data(), scale, place);
    std::optional<Eigensystem> system;
    solveSmall(n * n, place, [&] { system.emplace(gram.data(), n, place); });
    std::vector<double> squares = system->values();
    if (squares.empty()) {
        return std::nullopt;
    }
    std::ranges::transform(squares, squares.begin(), [=](double value) { return value / scale; });
    const double noise = gramNoise<Term>(n, std::accumulate(squares.begin(), squares.end(), 0.0));
    const Kept kept = chooseRank(squares, cut, noise);
    // A vector's error adds about epsilon times the largest singular value over its own, which
    // shows if little is dropped.
    const bool isRough = squares[kept.rank - 1] < std::max(squares[0] / 1000, resolution * noise);
    if (std::same_as<Term, T> && cut.route == Route::Best && !cut.allowance && kept.rank < n &&
        isRough && kept.dropped < resolution * noise) {
        return std::nullopt;
    }
    const std::vector<double> vectors = system->leadingVectors(kept.rank);
    if (vectors.empty()) {
        return std::nullopt;
    }
    const auto entry = [&](std::size_t i, std::size_t r) { return vectors[i * kept.rank + r]; };
    return Leading<T>{withSignsFixed<T>(n, kept.rank, entry), kept.dropped};
}

// The right singular vectors of a matrix.
template <class T>
Leading<T> bySvd(const T* a, MatrixShape shape, const Cut& cut, Place place) {
    const std::size_t k = std::min(shape.rows, shape.columns);
    const std::size_t entries = shape.rows * shape.columns;
    Workspace<T> u(shape.rows * k, place);
    Workspace<T> s(k, place);
    Workspace<T> vt(k * shape.columns, place);
    const SvdJob<T> job{
        a, u.data(), s.data(), vt.data(), shape, largestExponent(a, entries, place), place};
    if (cut.route == Route::VendorSvd) {
        vendorSvd(job);
    } else {
        solveSmall(entries, place, [&] { bestSvd(job); });
    }
    std::vector<double> squares;
    for (const double value : fetch(s.data(), k, place)) {
        squares.push_back(value * value);
    }
    const Kept kept = chooseRank(squares, cut, 0);
    const std::vector<T> rows = fetch(vt.data(), kept.rank * shape.columns, place);
    const auto entry = [&](std::size_t i, std::size_t r) { return rows[r * shape.columns + i]; };
    return {withSignsFixed<T>(shape.columns, kept.rank, entry), kept.dropped};
}

template <class T>
void factorByQr(const T* a, MatrixShape shape, T* q, T* r, Place place) {
    TensorCall("TensorKernels", GpuLab::Device::Cpu)
        .requireInt("the number of entries in a matrix to factor", shape.rows, shape.columns);
    bestQr<T>({a, q, r, shape, largestExponent(a, shape.rows * shape.columns, place), place});
}

// The R of all the fibres is that of a stack of each piece's R.
template <class T>
Leading<T> byQr(const T* x, ModeView view, const Cut& cut, Place place) {
    const std::size_t n = view.size;
    const std::size_t pieceEntries = std::size_t{1} << (place.onGpu ? 26 : 18);
    const std::size_t pieces =
        std::max<std::size_t>(1, view.fibres() / std::max(16 * n, pieceEntries / n));
    Workspace<T> stack(pieces * n * n, place);
    const auto factorPiece = [&](std::size_t piece) {
        const std::size_t first = view.fibres() * piece / pieces;
        const Fibres<T> some{x, view, first, view.fibres() * (piece + 1) / pieces - first};
        GrowingWorkspace<T> room(place);
        Workspace<T> q(some.count * n, place);
        factorByQr(fibresAsRows(some, room, place), {some.count, n}, q.data(),
                   stack.data() + piece * n * n, place);
    };
    if (!place.onGpu && n <= 512) {
        forEachBlasTask(pieces, factorPiece);
    } else {
        for (std::size_t piece = 0; piece < pieces; ++piece) {
            factorPiece(piece);
        }
    }
    return pieces == 1 ? bySvd(stack.data(), {n, n}, cut, place)
                       : byQr(stack.data(), {pieces * n, n, 1}, cut, place);
}

// With fewer fibres than each has entries, the other side's vectors are the shorter ones. They say
// how to mix the fibres, and QR makes the mixtures orthonormal.
template <class T>
Leading<T> byOtherSide(const T* x, ModeView view, const Cut& cut, Place place) {
    GrowingWorkspace<T> room(place);
    const bool isByColumns = view.before == 1;
    const T* const matrix =
        isByColumns ? x : fibresAsRows<T>({x, view, 0, view.fibres()}, room, place);
    const ModeView across =
        isByColumns ? ModeView{view.size, view.fibres(), 1} : ModeView{1, view.fibres(), view.size};
    const Leading<T> mix = leadingVectors(matrix, across, cut, place);
    const std::size_t rank = mix.vectors.shape[1];

    Workspace<T> weights(mix.vectors.values, place);
    Workspace<T> mixed(view.size * rank, place);
    Workspace<T> q(view.size * rank, place);
    multiplyFibres<T>({matrix, across, weights.data(), rank, mixed.data(), true}, place);
    solveSmall(view.size * rank, place, [&] {
        factorByQr(mixed.data(), {view.size, rank}, q.data(), weights.data(), place);
    });
    const std::vector<T> basis = fetch(q.data(), view.size * rank, place);
    const auto entry = [&](std::size_t i, std::size_t r) { return basis[i * rank + r]; };
    return {withSignsFixed<T>(view.size, rank, entry), mix.dropped};
}

} // namespace

Cost costOfCuts(const Shape& shape, unsigned sweeps) {
    const auto entries = static_cast<double>(productOf(shape));
    const double rounds = 1 + std::min(sweeps, 5U);
    // The eigenvectors are found in doubles for either type.
    Cost cost{.mostCores = 1 + static_cast<std::size_t>(entries / 1e6), .isOfDoubles = true};
    for (const std::size_t size : shape) {
        const double side =
            std::min(static_cast<double>(size), entries / static_cast<double>(size));
        const double work = entries * (side + 100 * rounds) / static_cast<double>(shape.size());
        cost.cpuMs += work / 3e7 + rounds * side * side * side / 2e6;
        cost.latencyMs += rounds * (0.5 + 0.01 * side);
        cost.flops += work;
    }
    return cost;
}

template <class T>
Leading<T> leadingVectors(const T* x, ModeView view, const Cut& cut, Place place) {
    if (cut.route == Route::VendorSvd) {
        GrowingWorkspace<T> room(place);
        return bySvd(fibresAsRows<T>({x, view, 0, view.fibres()}, room, place),
                     {view.fibres(), view.size}, cut, place);
    }
    if (view.size > view.fibres()) {
        return byOtherSide(x, view, cut, place);
    }
    std::optional<Leading<T>> found;
    if (cut.route != Route::Qr) {
        found = byGram<T>(x, view, cut, place);
    }
    // The squares of floats, kept in doubles, resolve as much as a QR in floats does.
    if constexpr (std::same_as<T, float>) {
        if (!found && cut.route != Route::Qr && place.onGpu) {
            found = byGram<double>(x, view, cut, place);
        }
    }
    return found ? std::move(*found) : byQr(x, view, cut, place);
}

template Leading<float> leadingVectors(const float*, ModeView, const Cut&, Place);
template Leading<double> leadingVectors(const double*, ModeView, const Cut&, Place);

} // namespace TensorKernels::detail
