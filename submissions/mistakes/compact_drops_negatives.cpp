// It keeps what is above 0, and not what differs from 0.
//
// Run: stream_compaction -N 4096
// Says: negative values ====[^=]*expected 4096 elements, got
#include <algorithm>

#include <gpulab/submission.h>

int Submission::cpuCompact(int n, int* out, const int* in) {
    return static_cast<int>(std::copy_if(in, in + n, out, [](int value) { return value > 0; }) -
                            out);
}
