// This file and partition.cpp define one name, so they cannot be linked together.
#include <gpulab/submission.h>

int kept = 0;

int Submission::cpuCompact(int n, int* out, const int* in) {
    return kept;
}
