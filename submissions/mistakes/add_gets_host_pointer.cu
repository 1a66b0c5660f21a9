// The kernel is given an array of the host's.
//
// Run: tasks -N 1000
// Emulated: add_gets_host_pointer.cu:10: in addPairs, .* a host pointer
#include <gpulab/submission.h>

__global__ void addPairs(std::size_t n, float* out, const float* a, const float* b) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = a[i] + b[i];
    }
}

void Submission::gpuAdd(std::size_t n, float* out, const float* a, const float* b) {
    auto* const sums = new float[n];
    addPairs<<<static_cast<unsigned>((n + 255) / 256), 256>>>(n, sums, a, b);
    cudaMemcpy(out, sums, n * sizeof(float), cudaMemcpyHostToDevice);
    delete[] sums;
}
