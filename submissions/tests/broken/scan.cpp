// With a brace missing, none of this file compiles, which must not cost the others their verdicts.
#include <gpulab/submission.h>

// clang-format off
namespace Submission {
void cpuScan(int n, int* out, const int* in) {
    out[0] = misspelt;
}
