// From a table's cells to numbers, under conventions that the file itself settles.
#pragma once

#include <functional>

#include <gpulab/files/table.h>

#include "date.h"

namespace GpuLab::Files {

/// Trimmed tidy text. Between semicolons or tabs, "1 234" loses its space too.
std::string tidyCell(std::string_view cell, char separator);

class CellValues {
public:
    /// Calls visit(cell, column, isSelected) for the cells of the rows around the one being read,
    /// until it returns false.
    using Visitor = std::function<bool(std::string_view, std::size_t, bool)>;
    using Neighbours = std::function<void(const Visitor&)>;

    struct Reading {
        double value = 0; ///< NaN for a missing cell.
        bool isDate = false;
        std::string fault{}; ///< Or else what is wrong, to follow "column 2 holds ...".
    };

    CellValues(const TableOptions& options, char separator, Neighbours neighbours);

    /// For readPlainNumber.
    int plainMark() const;
    DateOrder dateOrder() const { return order_; }
    Reading read(std::string_view cell, std::size_t column);

    /// What the file settled.
    std::vector<std::string> notes() const;

private:
    Reading readNumber(const std::string& text, std::size_t column);
    Reading readAsDate(std::string_view cell, const DateReadings& date);
    DecimalMark settleMark(std::string_view doubtful, std::size_t column) const;
    DateOrder orderOfNeighbours() const;

    TableOptions given_;
    char separator_;
    Neighbours neighbours_;
    DecimalMark mark_;
    DateOrder order_;
    std::string groupedExample_;
    std::string buffer_;
};

} // namespace GpuLab::Files
