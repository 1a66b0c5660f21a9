// Without a CUDA toolkit this file is left out, and without a GPU its rung is skipped.
#include <gpulab/submission.h>

__global__ void addPairs(std::size_t n, float* out, const float* a, const float* b) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = a[i] + b[i];
    }
}

void Submission::gpuAdd(std::size_t n, float* out, const float* a, const float* b) {
    constexpr unsigned blockSize = 256;
    addPairs<<<static_cast<unsigned>((n + blockSize - 1) / blockSize), blockSize>>>(n, out, a, b);
}
