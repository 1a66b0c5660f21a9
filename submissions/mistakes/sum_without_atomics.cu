// Every thread adds to one word.
//
// Run: tasks -N 1000
// Emulated: sum_without_atomics.cu:10: .* a race in global memory
#include <gpulab/submission.h>

__global__ void addEach(std::size_t n, const std::int32_t* values, unsigned long long* total) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        *total += values[i];
    }
}

std::int64_t Submission::gpuSum(std::size_t n, const std::int32_t* values) {
    unsigned long long* total = nullptr;
    cudaMalloc(&total, sizeof(*total));
    cudaMemset(total, 0, sizeof(*total));
    addEach<<<static_cast<unsigned>((n + 255) / 256), 256>>>(n, values, total);
    std::int64_t sum = 0;
    cudaMemcpy(&sum, total, sizeof(sum), cudaMemcpyDeviceToHost);
    cudaFree(total);
    return sum;
}
