#include <gpulab/submission.h>

int kept = 0;

int Submission::cpuPartition(int n, Path* out, const Path* in) {
    return kept;
}
