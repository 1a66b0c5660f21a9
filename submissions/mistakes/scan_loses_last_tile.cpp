// The number of tiles is rounded down.
//
// Run: stream_compaction -N 4096
// Says: a.3840. =
#include <gpulab/submission.h>

void Submission::cpuScan(int n, int* out, const int* in) {
    constexpr int tile = 256;
    int sum = 0;
    for (int i = 0; i < n / tile * tile; ++i) {
        out[i] = sum;
        sum += in[i];
    }
}
