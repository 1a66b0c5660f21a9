#pragma once

#include "common.h"

namespace StreamCompaction::CPU {
Common::PerformanceTimer& timer();
void scan(int n, int* odata, const int* idata);
} // namespace StreamCompaction::CPU
