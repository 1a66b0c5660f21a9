// A sheet's columns as the terms of a model, and what the fit found.
#pragma once

#include <robust_gd/robust_gd.h>

#include "commands/sheet.h"

namespace RobustGD::Driver {

/// A sheet's predictors as the library takes them: a category is a column of 0 and 1 for each level
/// but the first. With no constant to stand for that level, the first category keeps it.
class Design {
public:
    /// The sheet must outlive it.
    Design(const Sheet& sheet, bool throughOrigin);
    Design(const Design&) = delete;
    Design& operator=(const Design&) = delete;

    const std::vector<std::string>& names() const { return names_; }
    const std::vector<std::span<const double>>& columns() const { return columns_; }
    /// NaN if the row lacks a value, or there is no fit.
    double predict(const Fit& fit, std::size_t row) const;

private:
    std::vector<std::string> names_;
    std::vector<std::span<const double>> columns_;
    std::vector<std::vector<double>> indicators_;
};

struct Predictions {
    Sheet sheet;
    std::vector<double> values; ///< NaN where the row lacks a value, or its group a fit.
};

struct Findings {
    Sheet sheet;
    Options options;
    Design design;
    /// Each row's place in `fits`. A row that lacks a group has fits.size().
    std::vector<std::uint32_t> groups;
    std::vector<Fit> fits; ///< One for each group, or just one.
    /// Over all the groups.
    std::uint64_t n = 0;
    std::uint64_t dropped = 0;
    std::vector<std::uint64_t> outliers;
    std::vector<double> robustnessWeights; ///< By row; NaN for one that was not fitted.
    std::optional<Predictions> predictions;

    Findings(Sheet read, const Options& chosen);

    void predict(Sheet newRows);

    /// NaN if the row has no x, or its group no fit.
    double fittedAt(std::size_t row) const;
    bool isOutlier(std::size_t row) const;
    /// Whether every group that has a fit converged.
    bool converged() const;
    const std::string& nameOfGroup(std::size_t group) const;
    /// "constant", a predictor's name, a power of it, or "column[level]".
    std::string termName(std::size_t coefficient) const;
    /// The first coefficient that is fitted: 1 if the constant is fixed at 0.
    std::size_t firstTerm() const { return options.throughOrigin ? 1 : 0; }
    /// The cause, in the user's terms, and what to try.
    std::string whyNoFit(const Fit& fit) const;
};

} // namespace RobustGD::Driver
