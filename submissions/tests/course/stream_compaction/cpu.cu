#include "cpu.h"

#include <cstdio>

namespace StreamCompaction::CPU {

Common::PerformanceTimer& timer() {
    static Common::PerformanceTimer instance;
    return instance;
}

void scan(int n, int* odata, const int* idata) {
    timer().startCpuTimer();
    for (int i = 0; i < n; ++i) {
        odata[i] = i == 0 ? 0 : odata[i - 1] + idata[i - 1];
    }
    timer().endCpuTimer();
}

// It forgets the timer, and leaves a line of debugging in.
int compactWithoutScan(int n, int* odata, const int* idata) {
    std::printf("compacting %d\n", n);
    int kept = 0;
    for (int i = 0; i < n; ++i) {
        if (idata[i] != 0) {
            odata[kept++] = idata[i];
        }
    }
    return kept;
}

int compactWithScan(int n, int* odata, const int* idata) {
    int* const flags = new int[2 * n];
    int* const places = flags + n;
    for (int i = 0; i < n; ++i) {
        flags[i] = idata[i] != 0 ? 1 : 0;
    }
    scan(n, places, flags);
    for (int i = 0; i < n; ++i) {
        if (flags[i] == 1) {
            odata[places[i]] = idata[i];
        }
    }
    const int kept = places[n - 1] + flags[n - 1];
    delete[] flags;
    return kept;
}

} // namespace StreamCompaction::CPU
