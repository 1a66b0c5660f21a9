// The chosen columns of a user's table, in memory.
#pragma once

#include "commands/source.h"

namespace RobustGD::Driver {

/// Numbers: one for each data row, and NaN where the cell is missing.
struct Variable {
    std::string name;
    bool holdsDates = false;
    std::vector<double> values{};
};

/// A column of the file.
struct Column : Variable {
    std::size_t position = 0; ///< From 0.
    /// Of a category, a group or a label, which have no values; and of dates, if they were wanted.
    std::optional<Texts> texts{};
    /// Of a category: those of its complete rows, sorted.
    std::vector<std::string> levels{};

    bool isCategory() const { return !levels.empty(); }
};

struct Sheet {
    std::string fileName;
    std::size_t rowCount = 0;
    std::vector<Column> x{};
    Column y{}; ///< In a sheet of new rows, it has no values.
    std::optional<Column> weights{};
    std::optional<Column> group{};
    std::optional<Column> label{};
    GpuLab::Files::SkippedLines skipped{};
};

/// As the flags give them: names or positions, or empty. `x` may be a list, with commas, or "." for
/// all the other columns.
struct ColumnFlags {
    std::string x;
    std::string y;
    std::string group;
    std::string weights;
    std::string label;
};

/// Throws InputError for an infinite cell, a negative weight, or a category that cannot be fitted.
Sheet readSheet(Source& source, const ColumnFlags& flags, bool wantsDatesAsText);

/// The predictors, group and label of `fitted`, from another table. Throws InputError if one of the
/// first two is not there, or for a level that the fit has not seen.
Sheet readNewRows(Source& source, const Sheet& fitted);

} // namespace RobustGD::Driver
