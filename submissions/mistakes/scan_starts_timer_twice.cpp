// A timer is never stopped, and throws when it is started again.
//
// Run: stream_compaction -N 4096
// Says: it failed: the timer is running
#include <stdexcept>

#include <gpulab/submission.h>

void Submission::cpuScan(int n, int* out, const int* in) {
    static bool isTiming = false;
    if (isTiming) {
        throw std::runtime_error("the timer is running");
    }
    isTiming = true;
    for (int i = 0; i < n; ++i) {
        out[i] = i == 0 ? 0 : out[i - 1] + in[i - 1];
    }
}
