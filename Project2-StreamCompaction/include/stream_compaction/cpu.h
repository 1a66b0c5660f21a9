// The course's serial functions, which need no GPU. See common.h.
#pragma once

#include <stream_compaction/common.h>

namespace StreamCompaction::CPU {

Common::PerformanceTimer& timer();

/// Exclusive scan. Sums wrap around at 32 bits.
void scan(int n, int* odata, const int* idata);

/// Each keeps the elements that are not zero, in order, and returns their number.
int compactWithoutScan(int n, int* odata, const int* idata);
int compactWithScan(int n, int* odata, const int* idata);

/// Stable sort by the low numBits bits, from 0 to 32. With 32, negative keys come first.
void radixSort(int n, int numBits, int* odata, const int* idata);

} // namespace StreamCompaction::CPU
