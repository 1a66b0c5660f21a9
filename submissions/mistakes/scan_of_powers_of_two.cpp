// The two sweeps run without padding, so only a power of two works.
//
// Run: stream_compaction -N 4096
// Says: size: 3[^0-9]
#include <algorithm>

#include <gpulab/submission.h>

void Submission::cpuScan(int n, int* out, const int* in) {
    std::copy(in, in + n, out);
    int span = 2;
    for (; span <= n; span *= 2) {
        for (int i = span - 1; i < n; i += span) {
            out[i] += out[i - span / 2];
        }
    }
    out[n - 1] = 0;
    for (span /= 2; span >= 2; span /= 2) {
        for (int i = span - 1; i < n; i += span) {
            std::swap(out[i], out[i - span / 2]);
            out[i] += out[i - span / 2];
        }
    }
}
