// Telling a spreadsheet's last row of totals from data.
#pragma once

#include <gpulab/files/table.h>

#include "record.h"

namespace GpuLab::Files {

/// The row's first filled cell, if that is a word such as "Total" or "Mean".
std::optional<std::string_view> summaryWordOf(const Record& row);

class Totals {
public:
    void add(const Rows& rows);
    /// Whether each value of the last row added is the sum or the mean of those above it.
    bool endInSummary(const Rows& last) const;

private:
    struct Column {
        double sum = 0;
        std::size_t count = 0;
    };

    std::vector<Column> columns_;
};

} // namespace GpuLab::Files
