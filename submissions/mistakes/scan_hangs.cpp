// The stride starts at 0, and doubling never moves it.
//
// Run: stream_compaction -N 4096 --timeout 0.2
// Says: did not finish in 0.2 s.*my cpu compact.*passed
#include <algorithm>

#include <gpulab/submission.h>

void Submission::cpuScan(int n, int* out, const int* in) {
    out[0] = 0;
    for (volatile int stride = 0; stride < n; stride = stride * 2) {
        out[stride] = in[stride];
    }
}

// This one is right, and must still be run.
int Submission::cpuCompact(int n, int* out, const int* in) {
    return static_cast<int>(std::remove_copy(in, in + n, out, 0) - out);
}
