#pragma once

#include "common.cuh"

namespace StreamCompaction::CPU {
void scan(int n, int* odata, const int* idata, bool isInclusive);
int compactWithoutScan(int* odata, const int* idata, int n);
int compactWithScan(int n, int* odata, const int* idata, int blockSize);
} // namespace StreamCompaction::CPU
