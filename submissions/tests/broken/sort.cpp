// A variant that does not compile, beside a function that does. /* A comment's { is no brace.
#include <algorithm>

#include <gpulab/submission.h>

namespace {
void fast(int n, int* out, const int* in) {
    out[0] = unknown;
}
} // namespace
GPULAB_VARIANT(cpuSort, fast);

void Submission::cpuSort(int n, int* out, const int* in) {
    std::sort(out, std::copy(in, in + n, out));
}
