#include "cpu.cuh"

void StreamCompaction::CPU::scan(int n, int* odata, const int* idata, bool isInclusive) {
    for (int i = 0, sum = 0; i < n; sum += idata[i++]) {
        odata[i] = sum + (isInclusive ? idata[i] : 0);
    }
    checkCUDAError("scan", __LINE__);
}

int StreamCompaction::CPU::compactWithoutScan(int* odata, const int* idata, int n) {
    int kept = 0;
    for (int i = 0; i < n && blockSize == 64; ++i) {
        if (idata[i] != 0) {
            odata[kept++] = idata[i];
        }
    }
    return kept;
}
