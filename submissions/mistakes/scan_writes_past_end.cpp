// The shift by one place writes n + 1 sums.
//
// Run: stream_compaction -N 4096
// Says: wrote past the end
#include <gpulab/submission.h>

void Submission::cpuScan(int n, int* out, const int* in) {
    out[0] = 0;
    for (int i = 0; i < n; ++i) {
        out[i + 1] = out[i] + in[i];
    }
}
