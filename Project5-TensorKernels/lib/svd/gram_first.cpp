// V holds the eigenvectors of At A, which a GPU finds many times faster than an SVD. But that
// squares the condition number, so only the vectors of the larger singular values are accurate. The
// QR factorisation A V = U R shows which: their rows of R are diagonal to rounding. The rest of R
// is a smaller matrix with the smaller singular values, and gets an SVD of its own. A itself meets
// nothing but orthogonal matrices, and what is dropped from R is measured and kept near rounding.
#include <numeric>

#include "core/eigen.h"
#include "matmul/rungs.h"
#include "svd/layouts.h"

namespace TensorKernels::detail {
namespace {

// Each level settles at least two digits of the singular values, and most of them many more.
constexpr unsigned mostLevels = 12;

// How much may be dropped from R. The first bounds the residual, and the second the error in any
// one singular value.
struct Tolerance {
    double inAll = 0;
    double inRow = 0;
};

// The leading rows whose entries off the diagonal can be dropped.
std::size_t countSettledRows(const std::vector<double>& pairs, Tolerance tolerance) {
    double dropped = 0;
    for (std::size_t row = 0; row < pairs.size() / 2; ++row) {
        dropped = std::hypot(dropped, pairs[2 * row + 1]);
        if (!(dropped <= tolerance.inAll && pairs[2 * row + 1] <= tolerance.inRow)) {
            return row;
        }
    }
    return pairs.size() / 2;
}

// The rows of `matrix` become op(turn) times themselves.
template <class T>
void turnRows(const T* turn, bool isTransposed, T* matrix, std::size_t rows, std::size_t columns,
              Place place) {
    Workspace<T> turned(rows * columns, place);
    bestMatmul<T>({turn, matrix, turned.data(), {rows, columns, rows, isTransposed}, place});
    scaleValues<T>(turned.data(), rows * columns, matrix, 1, place);
}

template <class T>
class GramLevel {
public:
    explicit GramLevel(const SvdJob<T>& job)
        : job_(job), ut_(k_ * rows_, place_), vt_(k_ * k_, place_), r_(k_ * k_, place_) {}

    /// `tolerance` is in A's units; the first level sets it. False if the job
    /// needs another solver.
    bool solve(unsigned level, Tolerance tolerance) {
        if (level == mostLevels || !factor()) {
            return false;
        }
        Workspace<double> measured(2 * k_, place_);
        measureRows(r_.data(), k_, measured.data(), place_);
        const std::vector<double> pairs = fetch(measured.data(), 2 * k_, place_);
        if (level == 0) {
            const double norm =
                std::sqrt(std::inner_product(pairs.begin(), pairs.end(), pairs.begin(), 0.0));
            tolerance = {4 * std::sqrt(k_) * epsilonOf<T> * norm,
                         4 * std::sqrt(rows_) * epsilonOf<T> * pairs[0]};
        } else {
            tolerance = {tolerance.inAll * scale_, tolerance.inRow * scale_};
        }
        const std::size_t settled = countSettledRows(pairs, tolerance);
        if (settled == 0) {
            return false;
        }
        std::vector<T> values = solveRest(settled, level, tolerance);
        values.insert(values.begin(), settled, 0);
        for (std::size_t i = 0; i < settled; ++i) {
            values[i] = static_cast<T>(pairs[2 * i]);
        }
        writeInOrder(values);
        return true;
    }

private:
    // scale A V = U R. The Gram matrix is negated, so that the largest eigenvalue comes first.
    bool factor() {
        T* const u = job_.u;
        scaleValues(job_.a, rows_ * k_, u, scale_, place_);
        bestMatmul<T>({u, u, vt_.data(), {k_, k_, rows_, true}, place_});
        scaleValues<T>(vt_.data(), k_ * k_, vt_.data(), -1, place_);
        if (!findEigenvectors(vt_.data(), k_, job_.s, place_)) {
            return false;
        }
        bestMatmul<T>({u, vt_.data(), ut_.data(), {rows_, k_, k_, false, true}, place_});
        bestQr<T>({ut_.data(), u, r_.data(), job_.shape, 0, place_});
        copyMatrix<T>({u, rows_, k_, ut_.data(), true}, place_);
        return true;
    }

    // Returns the singular values of what is left of R, and turns U and V to match.
    std::vector<T> solveRest(std::size_t settled, unsigned level, Tolerance tolerance) {
        const std::size_t n = k_ - settled;
        if (n == 0) {
            return {};
        }
        Workspace<T> rest(n * n, place_);
        Workspace<T> u(n * n, place_);
        Workspace<T> vt(n * n, place_);
        copyMatrix<T>({.from = r_.data() + settled * (k_ + 1),
                       .rows = n,
                       .columns = n,
                       .to = rest.data(),
                       .pitch = k_},
                      place_);
        const SvdJob<T> smaller{rest.data(), u.data(), job_.s,
                                vt.data(),   {n, n},   largestExponent(rest.data(), n * n, place_),
                                place_};
        if (n <= mostSolvedDirectly) {
            bestSvd(smaller);
        } else if (!GramLevel(smaller).solve(level + 1, tolerance)) {
            vendorSvd(smaller);
        }
        turnRows(u.data(), true, ut_.data() + settled * rows_, n, rows_, place_);
        turnRows(vt.data(), false, vt_.data() + settled * k_, n, k_, place_);
        return fetch(job_.s, n, place_);
    }

    // Rounding can leave neighbouring values in the wrong order.
    void writeInOrder(std::vector<T> values) {
        std::vector<unsigned> order(k_);
        std::iota(order.begin(), order.end(), 0U);
        std::ranges::stable_sort(order, std::greater{}, [&](unsigned i) { return values[i]; });
        std::ranges::sort(values, std::greater{});
        std::ranges::transform(values, values.begin(), [&](T value) { return value / scale_; });
        Workspace<unsigned> placed(k_, place_);
        store(order, placed.data(), place_);
        store(values, job_.s, place_);
        copyMatrix<T>({.from = ut_.data(),
                       .rows = k_,
                       .columns = rows_,
                       .to = job_.u,
                       .transposes = true,
                       .order = placed.data()},
                      place_);
        copyMatrix<T>(
            {.from = vt_.data(), .rows = k_, .columns = k_, .to = job_.vt, .order = placed.data()},
            place_);
    }

    SvdJob<T> job_;
    std::size_t rows_ = job_.shape.rows;
    std::size_t k_ = job_.k;
    Place place_ = job_.place;
    T scale_ = scaleFor<T>(job_.exponent);
    Workspace<T> ut_;
    Workspace<T> vt_;
    Workspace<T> r_;
};

} // namespace

template <class T>
void gramFirstSvd(const SvdJob<T>& whole) {
    solveAsTall(whole, [](const SvdJob<T>& job) {
        if (!GramLevel<T>(job).solve(0, {})) {
            vendorSvd(job);
        }
    });
}

template void gramFirstSvd(const SvdJob<float>&);
template void gramFirstSvd(const SvdJob<double>&);

} // namespace TensorKernels::detail
