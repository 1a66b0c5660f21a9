// The threads past the end leave their slots as they found them.
//
// Run: tasks -N 1000
// Emulated: sum_reads_idle_slots.cu:17: .* the shared array tile .* never written
#include <gpulab/submission.h>

__global__ void sumBlocks(std::size_t n, const std::int32_t* values, unsigned long long* total) {
    __shared__ int tile[256];
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        tile[threadIdx.x] = values[i];
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        long long sum = 0;
        for (unsigned k = 0; k < blockDim.x; ++k) {
            sum += tile[k];
        }
        atomicAdd(total, static_cast<unsigned long long>(sum));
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
