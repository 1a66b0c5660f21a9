// How the comparisons with peers are shown.
#pragma once

#include "console.h"

namespace GpuLab::Harness {

/// One line: the key, our time, and every peer's.
std::string describeAllTimes(const HeadlineResult& result);

void printHeadlines(const Results& results, const Console& console);

/// The cells in which a peer is faster, and the worst cell.
void printGrid(const Results& results, const Console& console);

/// The bytes of a PNG file, with a heat map for each ladder's grid.
std::string drawGrid(const Results& results);

} // namespace GpuLab::Harness
