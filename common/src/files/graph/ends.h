// What edge lists and lists of neighbours share about their cells.
#pragma once

#include "../text/splitter.h"
#include "ids.h"

namespace GpuLab::Files {

/// As in "a -> b".
inline bool isArrow(std::string_view cell) {
    return !cell.empty() && isMadeOf(cell, "<->=:");
}

/// Adds a cell that is not empty as the next end. Returns whether it is an integer.
inline bool addEnd(const Row& row, const std::string_view& cell, IdBatch& batch) {
    return row.isQuoted(cell) && cell.find('"') != nowhere ? batch.addCopy(unescape(cell))
                                                           : batch.add(cell);
}

} // namespace GpuLab::Files
