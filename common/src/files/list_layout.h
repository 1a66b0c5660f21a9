// Where the cells of a text list are: below any title and header, in one column or in one row.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <gpulab/files/number_list.h>

#include "text.h"

namespace GpuLab::Files {

class ListLayout {
public:
    /// Throws InputError if there is text but no number. `text` and `name` must outlive this.
    ListLayout(std::string_view text, const std::string& name, DecimalMark mark);

    /// The last line above the numbers.
    const std::optional<Line>& header() const { return header_; }

    bool hasSemicolons() const { return hasSemicolons_; }
    bool isRow() const { return row_.has_value(); }

    /// Calls visit(cell, line) with each unquoted cell, until it returns false; returns whether it
    /// never did. Throws InputError at a line of a column that has, or may have, several cells.
    bool forEachCell(const std::function<bool(std::string_view, std::size_t)>& visit) const;

private:
    void findData(std::string_view text);
    void chooseRowOrColumn();
    std::string_view cellOfColumn(const Line& line) const;

    const std::string& name_;
    DecimalMark mark_;
    std::optional<Line> header_;
    bool headerHasColumns_ = false;
    bool hasSemicolons_ = false; // In the first line of numbers.
    LineReader data_{""};
    std::optional<Line> row_;
    std::string_view rowSeparators_;
};

} // namespace GpuLab::Files
