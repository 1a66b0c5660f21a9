#include "api/conclude.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "api/levels.h"
#include "api/student.h"

namespace RobustGD::detail {
namespace {

// The linear map from standardised weights to coefficients, but for the centre of y.
class Units {
public:
    explicit Units(const Prepared& prepared, std::size_t m)
        : first_(prepared.weightCount - prepared.freeCount()), ofY_(prepared.framesOf(m)[0].unit) {
        for (const Frame& frame : prepared.framesOf(m).subspan(1)) {
            units_.push_back({0, frame.unit});
            shifts_.push_back({frame.centre, 1});
        }
    }

    // With a constant of 0 in front, if the weights have none.
    std::vector<double> centred(std::span<const double> weights) const {
        std::vector<double> coefficients(first_ + weights.size());
        std::ranges::transform(weights, coefficients.data() + first_,
                               [&](double weight) { return weight * ofY_; });
        undoFrames(coefficients, units_);
        return coefficients;
    }

    std::vector<double> plain(std::vector<double> centredCoefficients) const {
        undoFrames(centredCoefficients, shifts_);
        return centredCoefficients;
    }

private:
    std::size_t first_;
    double ofY_;
    std::vector<Frame> units_;
    std::vector<Frame> shifts_;
};

// Returns whether doubles can hold them.
bool addCoefficients(Fit& fit, std::span<const double> weights, std::span<const Frame> frames,
                     const Units& units) {
    for (const Frame& frame : frames.subspan(1)) {
        fit.centres.push_back(frame.centre);
    }
    fit.centredCoefficients = units.centred(weights);
    const std::size_t first = fit.centredCoefficients.size() - weights.size();
    for (std::size_t term = 1; term < fit.centredCoefficients.size(); ++term) {
        if (std::abs(weights[term - first]) > 1e-14 &&
            !std::isnormal(fit.centredCoefficients[term])) {
            return false;
        }
    }
    fit.centredCoefficients[0] += frames[0].centre;
    fit.coefficients = units.plain(fit.centredCoefficients);
    return std::ranges::all_of(fit.coefficients, [](double value) { return std::isfinite(value); });
}

// The weights' covariance is noise^2 R^-1 R^-T, so each column of noise R^-1 is an independent
// error in them. It goes to the caller's units as the weights do, and there the errors add in
// squares.
void addStandardErrors(Fit& fit, const double* triangle, std::size_t p, double noise,
                       const Units& units) {
    fit.standardErrors.assign(fit.coefficients.size(), 0);
    for (std::size_t column = 0; column < p; ++column) {
        std::vector<double> error(p);
        for (std::size_t j = column + 1; j-- > 0;) {
            const double* const row = triangle + j * (p + 1);
            const double known =
                std::inner_product(row + j + 1, row + p, error.data() + j + 1, 0.0);
            error[j] = ((j == column ? noise : 0) - known) / row[j];
        }
        std::ranges::transform(fit.standardErrors, units.plain(units.centred(error)),
                               fit.standardErrors.begin(),
                               [](double sum, double more) { return std::hypot(sum, more); });
    }
    if (p < fit.coefficients.size()) {
        fit.standardErrors[0] = NAN;
    }
    for (std::size_t j = 0; j < fit.coefficients.size(); ++j) {
        fit.pValues.push_back(twoSidedPValue(fit.coefficients[j] / fit.standardErrors[j],
                                             static_cast<double>(fit.n - p)));
    }
}

// R times the weights is the fitted values in an orthonormal basis, whose first vector is the
// constant if there is one.
double explainedSquares(const double* triangle, std::span<const double> weights, bool hasConstant) {
    const std::size_t p = weights.size();
    double squares = 0;
    for (std::size_t j = hasConstant ? 1 : 0; j < p; ++j) {
        const double* const row = triangle + j * (p + 1);
        const double along = std::inner_product(row + j, row + p, weights.data() + j, 0.0);
        squares += along * along;
    }
    return squares;
}

void addSamples(Fit& fit, const Prepared& prepared, const Solved& solved, std::size_t m,
                Method method) {
    std::vector<std::uint8_t> flags(fit.n + fit.dropped, Inlier);
    fit.robustnessWeights.assign(flags.size(), NAN);
    for (std::size_t i = prepared.offsets[m]; i < prepared.offsets[m + 1]; ++i) {
        const std::uint32_t place = prepared.places.data()[i];
        flags[place] = solved.flags[i];
        fit.robustnessWeights[place] = solved.robustness[i];
    }
    const std::uint64_t* const members = prepared.members.data() + prepared.memberOffsets[m];
    for (std::size_t place = 0; place < flags.size(); ++place) {
        if ((flags[place] & Inlier) == 0) {
            fit.outliers.push_back(members[place]);
        }
        if (method == Method::Lts && (flags[place] & InSubset) != 0) {
            fit.subset.push_back(members[place]);
        }
    }
}

// Either the scale is no more than the rounding of the terms, or the fit runs through a y that most
// samples share, and rejects most others. In that case the step between y's values props the scale
// up.
bool isExact(const Fit& fit, const Prepared& prepared, std::size_t m, double standardisedScale) {
    const std::span<const Frame> frames = prepared.framesOf(m);
    double size = std::abs(frames[0].centre) + 256 * frames[0].unit;
    for (std::size_t j = 1; j < std::min(frames.size(), fit.coefficients.size()); ++j) {
        size += std::abs(fit.centredCoefficients[j] * frames[j].centre);
    }
    const auto tied = static_cast<std::size_t>(std::ranges::count(prepared.column(m, 0), 0.0));
    return standardisedScale * frames[0].unit <= 0x1p-50 * size ||
           (2 * tied > fit.n && 2 * fit.outliers.size() > fit.n - tied);
}

Doubt doubtOf(const Fit& fit, bool fitsExactly, bool disputesLevel) {
    const std::size_t outliers = fit.outliers.size();
    if (fitsExactly && outliers > 0) {
        return Doubt::ExactFit;
    }
    const bool hasMany = outliers >= 3 && 5 * outliers > fit.n;
    return hasMany || disputesLevel ? Doubt::ManyOutliers : Doubt::None;
}

} // namespace

Fit conclude(const Prepared& prepared, const Solved& solved, std::size_t m, Method method) {
    const std::size_t p = prepared.freeCount();
    const Outcome& outcome = solved.outcomes[m];
    const auto weights = std::span(solved.weights).subspan(m * p, p);
    const std::span<const Frame> frames = prepared.framesOf(m);
    const Units units(prepared, m);

    Fit fit = prepared.fits[m];
    fit.scale =
        outcome.scale * frames[0].unit * (prepared.rootUnits.empty() ? 1 : prepared.rootUnits[m]);
    if (!addCoefficients(fit, weights, frames, units) || !std::isfinite(fit.scale)) {
        fit = prepared.fits[m];
        fit.status = Status::OutOfRange;
        return fit;
    }
    fit.converged = outcome.converged;
    addSamples(fit, prepared, solved, m, method);
    fit.doubt = doubtOf(fit, isExact(fit, prepared, m, outcome.scale),
                        method == Method::Auto && hasDisputedLevel(prepared, m, solved.flags));
    if (method == Method::Auto || method == Method::Ols) {
        const double* const triangle = solved.triangles.data() + m * p * (p + 1);
        addStandardErrors(fit, triangle, p, outcome.noise, units);
        const double explained = explainedSquares(triangle, weights, !prepared.throughOrigin);
        fit.r2 = explained / (explained + outcome.unexplained);
    }
    return fit;
}

} // namespace RobustGD::detail
