// A misspelt name of CUDA's is a mistake, and not something that the emulator lacks. It costs the
// function that launches its kernel, and no other.
#include <algorithm>
#include <vector>

#include <gpulab/submission.h>

__global__ void scanInBlock(int* out) {
    __syncThreads();
}

void Submission::gpuScan(int n, int* out, const int* in) {
    scanInBlock<<<1, 32>>>(out);
}

void Submission::gpuSort(int n, int* out, const int* in) {
    std::vector<int> keys(n);
    cudaMemcpy(keys.data(), in, n * sizeof(int), cudaMemcpyDeviceToHost);
    std::sort(keys.begin(), keys.end());
    cudaMemcpy(out, keys.data(), n * sizeof(int), cudaMemcpyHostToDevice);
}
