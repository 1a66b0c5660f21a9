// It loads the next element one step early, also after the last.
//
// Run: stream_compaction -N 1000
// Says: crashed .* past the end of an input
#include <gpulab/submission.h>

void Submission::cpuScan(int n, int* out, const int* in) {
    const volatile int* const values = in;
    for (int i = 0, sum = 0, next = values[0]; i < n; next = values[++i]) {
        out[i] = sum;
        sum += next;
    }
}
