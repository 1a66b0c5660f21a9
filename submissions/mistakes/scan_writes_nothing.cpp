// The result never leaves the working buffer.
//
// Run: stream_compaction -N 4096
// Says: a.0. = 0, b.0. =
#include <vector>

#include <gpulab/submission.h>

void Submission::cpuScan(int n, int* /*out*/, const int* in) {
    std::vector<int> sums(n);
    for (int i = 1; i < n; ++i) {
        sums[i] = sums[i - 1] + in[i - 1];
    }
}
