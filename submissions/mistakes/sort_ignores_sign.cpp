// The sign is split like any other bit, so negative keys come last.
//
// Run: stream_compaction -N 4096
// Says: a.0. = -
#include <algorithm>

#include <gpulab/submission.h>

void Submission::cpuSort(int n, int* out, const int* in) {
    std::copy(in, in + n, out);
    for (int bit = 0; bit < 32; ++bit) {
        const auto goesFirst = [bit](unsigned key) { return (key >> bit & 1) == 0; };
        std::stable_partition(out, out + n, goesFirst);
    }
}
