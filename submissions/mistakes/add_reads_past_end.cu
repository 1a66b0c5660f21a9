// The check guards the store, but not the loads. The values are right.
//
// Run: tasks -N 1000
// Emulated: add_reads_past_end.cu:10: in addPairs, .* past the end
// Sanitizer: memcheck: Invalid __global__ read .*add_reads_past_end.cu:10
#include <gpulab/submission.h>

__global__ void addPairs(std::size_t n, float* out, const volatile float* a, const float* b) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const float first = a[i];
    if (i < n) {
        out[i] = first + b[i];
    }
}

void Submission::gpuAdd(std::size_t n, float* out, const float* a, const float* b) {
    addPairs<<<static_cast<unsigned>((n + 255) / 256), 256>>>(n, out, a, b);
}
