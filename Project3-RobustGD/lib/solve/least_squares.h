// Weighted least squares by Householder QR. The rows pass through a tile at a time and are folded
// into the triangle R, so neither the matrix nor Q is ever stored.
//
// What is solved for is the move that best cancels the present residuals. A second call therefore
// refines the first, and a weight that the rows do not determine can simply stay as it is.
#pragma once

#include "solve/bisquare.h"
#include "solve/regression.h"

namespace RobustGD::detail {

/// A column counts as dependent if less than this share of its length is new, or no more than
/// rounding could have made.
inline constexpr double rankTolerance = 1e-7;

/// Which samples count, and how much.
struct Rows {
    enum Kind {
        All,
        Flagged,
        Drawn,    ///< The p of Workspace::drawn.
        Capped,   ///< A residual beyond `scale` pulls as if it were that large.
        Median,   ///< Every residual beyond `scale` pulls alike, and less if far out in x.
        Central,  ///< Hardly at all, if far from the medians in x and y.
        Bisquare, ///< By the bisquare weight, which ends at a residual of `scale`.
        Levelled, ///< Scaled to one size. That keeps the rank, which a wild x would hide.
    };

    Kind kind = All;
    Flag flag = Inlier;
    double scale = 0;
};

/// Takes column j of the tile's first `rows` to 0, by a reflection that it shares with row j of the
/// triangle. A team's sum costs it much the same for one number as for several, so the columns go
/// Team::sumsAtOnce at a time.
template <class Team>
ROBUST_GD_INLINE void reflectColumn(const Regression<Team>& model, unsigned rows, unsigned j) {
    constexpr unsigned batch = Team::sumsAtOnce;
    const unsigned p = model.p;
    const unsigned height = Workspace::tileRows(p);
    double* const row = model.triangle + j * (p + 1);
    double* const tile = model.tile;
    const double* const below = tile + j * height;
    const double diagonal = row[j];
    double pivot = 0;
    double head = 0;
    double factor = 0;
    for (unsigned first = j; first <= p; first += batch) {
        const auto forOthers = [&](auto use) {
            for (unsigned b = 0; b < batch; ++b) {
                if (const unsigned k = first + b; k > j && k <= p) {
                    use(b, k);
                }
            }
        };
        const Sums<batch> products = model.team.sum(rows, [&](std::size_t i) {
            Sums<batch> ofRow;
            for (unsigned b = 0; b < batch; ++b) {
                ofRow.of[b] = below[i] * tile[(first + b < p ? first + b : p) * height + i];
            }
            return ofRow;
        });
        if (first == j) {
            const double squares = products.of[0];
            if (squares < 1e-280) {
                return;
            }
            // The reflection along (head, below) takes the column to (pivot, 0).
            pivot = -copysign(sqrt(diagonal * diagonal + squares), diagonal);
            head = diagonal - pivot;
            factor = 1 / (pivot * head);
        }
        double shares[batch]{};
        forOthers(
            [&](unsigned b, unsigned k) { shares[b] = factor * (head * row[k] + products.of[b]); });
        model.team.forEach(rows, [&](std::size_t i) {
            const double own = below[i];
            forOthers([&](unsigned b, unsigned k) { tile[k * height + i] += shares[b] * own; });
        });
        model.team.once([&] {
            forOthers([&](unsigned b, unsigned k) { row[k] += shares[b] * head; });
            row[j] = pivot;
        });
    }
}

/// Folds the first `rows` of the tile into the triangle, from a column before which they are 0.
template <class Team>
ROBUST_GD_SOLVER void foldTile(const Regression<Team>& model, unsigned rows, unsigned firstColumn) {
    for (unsigned j = firstColumn; j < model.p; ++j) {
        reflectColumn(model, rows, j);
    }
}

template <class Team>
ROBUST_GD_INLINE void fillTileRow(const Regression<Team>& model, const Rows& rows, std::size_t i,
                                  double* to) {
    const unsigned height = Workspace::tileRows(model.p);
    double left = model.target(i);
    double largest = 0;
    model.forInputs(i, [&](unsigned j, double input) {
        to[j * height] = input;
        left -= model.weights[j] * input;
        largest = fabs(input) > largest ? fabs(input) : largest;
    });
    to[model.p * height] = rows.kind == Rows::Levelled ? 0 : left;

    double weight = 1;
    if (rows.kind == Rows::Flagged) {
        weight = model.has(i, rows.flag) ? 1 : 0;
    } else if (rows.kind == Rows::Capped && !(fabs(left) <= rows.scale)) {
        weight = sqrt(rows.scale / fabs(left));
    } else if (rows.kind == Rows::Median) {
        weight = largest > 0 ? sqrt(rows.scale / fmax(fabs(left), rows.scale) / largest) : 0;
    } else if (rows.kind == Rows::Central) {
        const double distance = fmax(fmax(model.remoteness(i), fabs(model.y[i])) / 2, 1.0);
        weight = 1 / (distance * distance * distance * distance * distance * distance);
    } else if (rows.kind == Rows::Bisquare) {
        // A rejected row keeps a faint pull, as in Median. It decides only what no other row does,
        // such as the weight of a category that the curve has missed altogether.
        constexpr double faint = 1e-8;
        weight = fabs(left) < rows.scale
                     ? Bisquare(left / rows.scale).rootOfWeight()
                     : sqrt(faint * rows.scale / fabs(left) / fmax(largest, 1.0));
    } else if (rows.kind == Rows::Levelled) {
        weight = largest > 0 ? 1 / largest : 0;
    }
    // A row that is left out may hold an infinity, which times 0 is not 0.
    for (unsigned j = 0; j <= model.p && weight != 1; ++j) {
        to[j * height] = weight > 0 ? weight * to[j * height] : 0;
    }
}

/// Leaves the rows' R in the triangle.
template <class Team>
ROBUST_GD_SOLVER void foldRows(const Regression<Team>& model, const Rows& rows) {
    Team& team = model.team;
    const unsigned p = model.p;
    const unsigned height = Workspace::tileRows(p);
    team.forEach(p * (p + 1), [&](std::size_t i) { model.triangle[i] = 0; });
    const std::size_t count = rows.kind == Rows::Drawn ? p : model.n;
    for (std::size_t first = 0; first < count; first += height) {
        const auto size = static_cast<unsigned>(count - first < height ? count - first : height);
        team.forEach(size, [&](std::size_t i) {
            const std::size_t sample = rows.kind == Rows::Drawn
                                           ? static_cast<std::size_t>(model.drawn[first + i])
                                           : first + i;
            fillTileRow(model, rows, sample, model.tile + i);
        });
        foldTile(model, size, 0);
    }
}

/// Gives each dependent column of the triangle one more row, which says that its weight does not
/// move. Returns the first such column, or p if there is none.
template <class Team>
ROBUST_GD_SOLVER unsigned pinDependentColumns(const Regression<Team>& model) {
    Team& team = model.team;
    const unsigned p = model.p;
    const unsigned height = Workspace::tileRows(p);
    unsigned dependent = p;
    for (unsigned j = 0; j < p; ++j) {
        const double* const column = model.triangle + j;
        const double diagonal = fabs(column[j * (p + 1)]);
        const double length = sqrt(team.sum(
            j + 1, [&](std::size_t i) { return column[i * (p + 1)] * column[i * (p + 1)]; }));
        const bool isPredictor = model.firstTerm == 0 && j > 0 && j < model.columnCount();
        const double rounding =
            isPredictor ? 2 * model.resolutions[j] * fabs(model.triangle[0]) : 0;
        if (diagonal <= fmax(rankTolerance * length, rounding) && length < infinity) {
            dependent = dependent < j ? dependent : j;
            team.forEach(p + 1,
                         [&](std::size_t k) { model.tile[k * height] = k == j ? 1 + length : 0; });
            foldTile(model, 1, j);
        }
    }
    return dependent;
}

/// Returns as pinDependentColumns() does.
template <class Team>
ROBUST_GD_INLINE unsigned factorise(const Regression<Team>& model, const Rows& rows) {
    foldRows(model, rows);
    return pinDependentColumns(model);
}

/// Makes the move that the triangle stands for.
template <class Team>
ROBUST_GD_SOLVER void backSubstitute(const Regression<Team>& model) {
    const unsigned p = model.p;
    model.team.once([&] {
        for (unsigned j = p; j-- > 0;) {
            const double* const row = model.triangle + j * (p + 1);
            double left = row[p];
            for (unsigned k = j + 1; k < p; ++k) {
                left -= row[k] * model.move[k];
            }
            model.move[j] = left / row[j];
            model.weights[j] += model.move[j];
        }
    });
}

/// Moves the weights to the least-squares fit of the rows. Returns as factorise() does.
template <class Team>
ROBUST_GD_INLINE unsigned leastSquares(const Regression<Team>& model, const Rows& rows) {
    const unsigned dependent = factorise(model, rows);
    backSubstitute(model);
    return dependent;
}

/// The length of the change in the rows' fitted values that the last leastSquares() made.
template <class Team>
ROBUST_GD_INLINE double lastMove(const Regression<Team>& model) {
    const double* const last = model.triangle + model.p;
    const unsigned width = model.p + 1;
    return sqrt(
        model.team.sum(model.p, [&](std::size_t j) { return last[j * width] * last[j * width]; }));
}

/// The variance of the fit at sample i, over that of the noise, by the last factorisation.
template <class Team>
ROBUST_GD_INLINE double leverage(const Regression<Team>& model, std::size_t i) {
    float solved[maxWeights]; // Doubles would outgrow the stack that CUDA reserves for a thread.
    double squares = 0;
    model.forInputs(i, [&](unsigned j, double left) {
        for (unsigned k = 0; k < j; ++k) {
            left -= model.triangle[k * (model.p + 1) + j] * solved[k];
        }
        left /= model.triangle[j * (model.p + 2)];
        solved[j] = static_cast<float>(left);
        squares += left * left;
    });
    return squares;
}

} // namespace RobustGD::detail
