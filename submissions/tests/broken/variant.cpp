// A file with just a variant, which does not compile either.
#include <gpulab/submission.h>

static void fast(int n, int* out, const int* in) {
    out[0] = unknown;
}
GPULAB_VARIANT(cpuSort, fast);
