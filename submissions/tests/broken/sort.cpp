#include <algorithm>

#include <gpulab/submission.h>

// The variant needs a function that does not compile, and must not pass by way of the template.
// The file starts with a byte order mark, and this { is no brace.
namespace {
template <class T>
void sortInPlace(int n, T* keys) {
    std::sort(keys, keys + n);
}

void sortInPlace(int n, int* keys) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
        keys[i] = unknown;
    }
}

void fast(int n, int* out, const int* in) {
    std::copy(in, in + n, out);
    sortInPlace(n, out);
}
} // namespace
GPULAB_VARIANT(cpuSort, fast);

void Submission::cpuSort(int n, int* out, const int* in) {
    std::sort(out, std::copy(in, in + n, out));
}
