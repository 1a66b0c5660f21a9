// What edge lists and lists of neighbours share about their cells.
#pragma once

#include "../text/reader.h"
#include "ids.h"

namespace GpuLab::Files {

/// As in "a -> b".
inline bool isArrow(std::string_view cell) {
    return !cell.empty() && isMadeOf(cell, "<->=:");
}

inline bool addOtherEnd(const Row& row, const std::string_view& cell, DecimalMark mark,
                        BlockRows& rows, IdBatch& batch) {
    // Unlike 1.0 and 1.000000, 1.000 may be a thousand.
    if (cell.ends_with(".000") && integerId(cell) && markShownBy(cell, ',') != DecimalMark::Point) {
        if (mark == DecimalMark::Comma) {
            batch.addName(cell);
            return false;
        }
        if (mark == DecimalMark::Detect) {
            rows.sight(Sight::Grouped, cell);
        }
    }
    return row.isQuoted(cell) && cell.find('"') != nowhere ? batch.addCopy(unescape(cell))
                                                           : batch.add(cell);
}

/// Adds a cell that is not empty as the next end. Returns whether it is an integer.
inline bool addEnd(const Row& row, const std::string_view& cell, DecimalMark mark, BlockRows& rows,
                   IdBatch& batch) {
    return batch.addDigits(cell) || addOtherEnd(row, cell, mark, rows, batch);
}

inline constexpr const char* decimalIdNote =
    "took the id {0} for the integer before its point; --decimal comma keeps such ids apart, and "
    "--decimal point confirms it";

} // namespace GpuLab::Files
