// Inclusive for exclusive.
//
// Run: stream_compaction -N 4096
// Says: a.0. = 0, b.0. = .*size: 1[^0-9]
#include <gpulab/submission.h>

void Submission::cpuScan(int n, int* out, const int* in) {
    int sum = 0;
    for (int i = 0; i < n; ++i) {
        sum += in[i];
        out[i] = sum;
    }
}
