// What edge lists and lists of neighbours share about their cells.
#pragma once

#include "../text/splitter.h"
#include "ids.h"

namespace GpuLab::Files {

/// As in "a -> b".
inline bool isArrow(std::string_view cell) {
    return !cell.empty() && isMadeOf(cell, "<->=:");
}

inline std::string_view idOf(const Row& row, std::string_view cell, IdTable::Batch& batch) {
    return row.isQuoted(cell) && cell.find('"') != nowhere ? IdTable::keep(batch, unescape(cell))
                                                           : cell;
}

} // namespace GpuLab::Files
