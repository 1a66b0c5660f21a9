// The last block writes past the end.
//
// Run: tasks -N 4096
// Says: wrote past the end
// Emulated: add_lacks_bounds_check.cu:10: in addPairs, thread 253 of block 15 .*: past the end
#include <gpulab/submission.h>

__global__ void addPairs(float* out, const float* a, const float* b) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    out[i] = a[i] + b[i];
}

void Submission::gpuAdd(std::size_t n, float* out, const float* a, const float* b) {
    addPairs<<<static_cast<unsigned>((n + 255) / 256), 256>>>(out, a, b);
}
