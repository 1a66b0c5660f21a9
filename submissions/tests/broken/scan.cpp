// This file does not compile, which must not cost the other its verdicts.
#include <gpulab/submission.h>

void Submission::cpuScan(int n, int* out, const int* in) {
    out[0] = misspelt;
}
