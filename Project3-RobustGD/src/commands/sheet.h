// The chosen columns of a user's table, in memory, and what was found in them.
#pragma once

#include <gpulab/files/table.h>
#include <robust_gd/robust_gd.h>

namespace RobustGD::Driver {

struct Variable {
    std::string name;
    bool holdsDates = false;
    std::vector<double> values{}; ///< One for each data row; NaN where the cell is missing.
};

struct Sheet {
    std::string fileName;
    std::vector<Variable> x;
    Variable y;
    std::optional<std::string> groupName;
    /// One without a group column. Rows with no label come last, as a group that is not fitted.
    std::vector<std::string> labels;
    std::vector<std::uint32_t> groups; ///< Each row's place in `labels`, or labels.size().
    GpuLab::Files::SkippedLines skipped{};

    std::size_t rowCount() const { return y.values.size(); }
};

/// As the flags give them: names or positions, or empty. `x` may be a list, with commas.
struct ColumnFlags {
    std::string x;
    std::string y;
    std::string group;
};

/// Throws InputError for an infinite cell.
Sheet readSheet(GpuLab::Files::Table& table, const ColumnFlags& flags);

struct Findings {
    Sheet sheet;
    Options options;
    std::vector<Fit> fits; ///< One for each label.
    /// Over all the groups.
    std::uint64_t n = 0;
    std::uint64_t dropped = 0;
    std::vector<std::uint64_t> outliers{};

    Findings(Sheet read, const Options& chosen);

    /// NaN if the row has no x, or its group no fit.
    double fittedAt(std::size_t row) const;
    bool isOutlier(std::size_t row) const;
    /// Whether every group that has a fit converged.
    bool converged() const;
    /// "constant", a predictor's name, or a power of it.
    std::string termName(std::size_t coefficient) const;
    /// The cause, in the user's terms, and what to try.
    std::string whyNoFit(const Fit& fit) const;
};

} // namespace RobustGD::Driver
