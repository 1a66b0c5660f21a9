// The last thread does not wait for the others. If they happen to run first, the sum is right.
// Run: tasks -N 1000
// Emulated: sum_races_and_is_right.cu:14: .* writes at sum_.*:10: a race in shared
// Sanitizer: racecheck: .*Race .*sum_races_and_is_right.cu:10
#include <gpulab/submission.h>

__global__ void sumBlocks(std::size_t n, const std::int32_t* values, unsigned long long* total) {
    __shared__ int tile[256];
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    tile[threadIdx.x] = i < n ? values[i] : 0;
    if (threadIdx.x == blockDim.x - 1) {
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
