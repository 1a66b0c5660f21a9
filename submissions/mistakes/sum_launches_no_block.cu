// The number of blocks is rounded down, to none for a short array.
//
// Run: tasks -N 256
// Emulated: sum_launches_no_block.cu:18: invalid launch: a grid has from 1 to .* not 0
#include <gpulab/submission.h>

__global__ void addEach(std::size_t n, const std::int32_t* values, unsigned long long* total) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(total, static_cast<unsigned long long>(values[i]));
    }
}

std::int64_t Submission::gpuSum(std::size_t n, const std::int32_t* values) {
    unsigned long long* total = nullptr;
    cudaMalloc(&total, sizeof(*total));
    cudaMemset(total, 0, sizeof(*total));
    addEach<<<static_cast<unsigned>(n / 256), 256>>>(n, values, total);
    std::int64_t sum = 0;
    cudaMemcpy(&sum, total, sizeof(sum), cudaMemcpyDeviceToHost);
    cudaFree(total);
    return sum;
}
