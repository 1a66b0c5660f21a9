// The ended paths are written from the array's end, which turns their order round.
//
// Run: stream_compaction -N 4096
// Says: a.[0-9]+. and b.[0-9]+. differ
#include <gpulab/submission.h>

int Submission::cpuPartition(int n, Path* out, const Path* in) {
    int live = 0;
    for (int i = 0; i < n; ++i) {
        const int place = in[i].remainingBounces > 0 ? live++ : n - 1 - (i - live);
        out[place] = in[i];
    }
    return live;
}
