#include <algorithm>

#include <gpulab/submission.h>

void Submission::cpuSort(int n, int* out, const int* in) {
    std::sort(out, std::copy(in, in + n, out));
}
