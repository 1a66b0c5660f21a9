// Only the threads that add wait at the barrier.
// Run: tasks -N 1000
// Emulated: sum_has_barrier_in_branch.cu:15: .* a barrier that not all threads reach
// Sanitizer: synccheck: Barrier error .*sum_has_barrier_in_branch.cu:15
#include <gpulab/submission.h>

__global__ void sumBlocks(std::size_t n, const std::int32_t* values, unsigned long long* total) {
    __shared__ long long tile[256];
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    tile[threadIdx.x] = i < n ? values[i] : 0;
    __syncthreads();
    for (unsigned half = 128; half > 0; half /= 2) {
        if (threadIdx.x < half) {
            tile[threadIdx.x] += tile[threadIdx.x + half];
            __syncthreads();
        }
    }
    if (threadIdx.x == 0) {
        atomicAdd(total, static_cast<unsigned long long>(tile[0]));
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
