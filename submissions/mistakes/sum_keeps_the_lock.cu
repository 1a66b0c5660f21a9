// The first block takes the lock, and never gives it back.
//
// Run: tasks -N 1000
// Emulated: sum_keeps_the_lock.cu:12: in sumBlocks, thread 0 of block . waits for ever
#include <gpulab/submission.h>

__device__ int lock;

__global__ void sumBlocks(std::size_t n, const std::int32_t* values, unsigned long long* total) {
    const std::size_t begin = std::size_t{blockIdx.x} * blockDim.x;
    if (threadIdx.x == 0) {
        while (atomicCAS(&lock, 0, 1) != 0) {
        }
        for (std::size_t i = begin; i < n && i < begin + blockDim.x; ++i) {
            *total += values[i];
        }
        __threadfence();
    }
}

std::int64_t Submission::gpuSum(std::size_t n, const std::int32_t* values) {
    unsigned long long* total = nullptr;
    cudaMalloc(&total, sizeof(*total));
    cudaMemset(total, 0, sizeof(*total));
    sumBlocks<<<static_cast<unsigned>((n + 255) / 256), 256>>>(n, values, total);
    std::int64_t sum = 0;
    cudaMemcpy(&sum, total, sizeof(sum), cudaMemcpyDeviceToHost);
    cudaFree(total);
    return sum;
}
