// The steps of the tree have no __syncthreads() between them.
//
// Run: tasks -N 2^16
// Says: a.0. =
// Emulated: sum_lacks_barrier.cu:17: .* sums .*sum_lacks_barrier.cu:17: a race in shared memory
#include <gpulab/submission.h>

__device__ unsigned long long total;

__global__ void sumBlocks(std::size_t n, const std::int32_t* values) {
    __shared__ volatile long long sums[1024];
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    sums[threadIdx.x] = i < n ? values[i] : 0;
    __syncthreads();
    for (unsigned half = 512; half > 0; half /= 2) {
        if (threadIdx.x < half) {
            sums[threadIdx.x] = sums[threadIdx.x] + sums[threadIdx.x + half];
        }
    }
    if (threadIdx.x == 0) {
        atomicAdd(&total, static_cast<unsigned long long>(sums[0]));
    }
}

std::int64_t Submission::gpuSum(std::size_t n, const std::int32_t* values) {
    std::int64_t sum = 0;
    cudaMemcpyToSymbol(total, &sum, sizeof(sum));
    sumBlocks<<<static_cast<unsigned>((n + 1023) / 1024), 1024>>>(n, values);
    cudaMemcpyFromSymbol(&sum, total, sizeof(sum));
    return sum;
}
