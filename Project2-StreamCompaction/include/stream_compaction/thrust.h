// The course's wrapper of Thrust's scan. See common.h.
#pragma once

#include <stream_compaction/common.h>

namespace StreamCompaction::Thrust {

Common::PerformanceTimer& timer();

/// Exclusive scan. Sums wrap around at 32 bits.
void scan(int n, int* odata, const int* idata);

} // namespace StreamCompaction::Thrust
