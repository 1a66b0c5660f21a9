// The count is the last sum of the scan, which leaves out the last element.
//
// Run: stream_compaction -N 4096
// Says: expected [0-9]+ elements, got
#include <gpulab/submission.h>

int Submission::cpuCompact(int n, int* out, const int* in) {
    int place = 0;
    int lastPlace = 0;
    for (int i = 0; i < n; ++i) {
        lastPlace = place;
        if (in[i] != 0) {
            out[place++] = in[i];
        }
    }
    return lastPlace;
}
