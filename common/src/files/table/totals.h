// Telling a spreadsheet's last row of totals from data.
#pragma once

#include <gpulab/files/table.h>

#include "record.h"

namespace GpuLab::Files {

struct NamedRow {
    std::size_t row;
    std::string_view word; ///< Such as "Total" or "SD"; empty if the row's first cell is.
};

/// The run of such rows at the end of the last batch, in order. Rows without values may lie among
/// and after them. `lines` ends with that batch, just before line `endLine`.
std::vector<NamedRow> summaryRowsOf(std::string_view lines, std::uint64_t endLine, Dialect dialect,
                                    const Rows& rows);

class Totals {
public:
    /// The first `count` rows.
    void add(const Rows& rows, std::size_t count);
    /// Whether each of the row's values is the sum or the mean of those added.
    bool areSummedUpBy(const Rows& rows, const NamedRow& named) const;

private:
    struct Column {
        double sum = 0;
        std::size_t count = 0;
    };

    std::vector<Column> columns_;
};

} // namespace GpuLab::Files
