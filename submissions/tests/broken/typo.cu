// A misspelt name of CUDA's is a mistake, and not something that the emulator lacks.
#include <gpulab/submission.h>

void Submission::gpuScan(int n, int* out, const int* in) {
    cudaMemSet(out, 0, n * sizeof(int));
}
