// One block has a thread for each element, and past 1024 the launch fails unseen.
//
// Run: tasks -N 4096
// Says: left the GPU in error.*size: 1025[^0-9]
// Emulated: add_in_one_block.cu:16: invalid launch: a block has from 1 to 1024 .*size: 1025[^0-9]
#include <gpulab/submission.h>

__global__ void addPairs(std::size_t n, float* out, const float* a, const float* b) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = a[i] + b[i];
    }
}

void Submission::gpuAdd(std::size_t n, float* out, const float* a, const float* b) {
    addPairs<<<1, static_cast<unsigned>(n)>>>(n, out, a, b);
}
