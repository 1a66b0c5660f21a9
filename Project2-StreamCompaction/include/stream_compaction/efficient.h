// The course's work-efficient GPU functions. See common.h.
#pragma once

#include <stream_compaction/common.h>

namespace StreamCompaction::Efficient {

Common::PerformanceTimer& timer();

/// Exclusive scan. Sums wrap around at 32 bits.
void scan(int n, int* odata, const int* idata);

/// Keeps the elements that are not zero, in order, and returns their number.
int compact(int n, int* odata, const int* idata);

} // namespace StreamCompaction::Efficient
