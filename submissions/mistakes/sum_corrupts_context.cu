// A kernel writes through a pointer that was never allocated, which ends the CUDA context.
//
// Run: tasks -N 4096
// Says: illegal memory access.*my gpu add.*passed
// Emulated: sum_corrupts_context.cu:10: in sumAll, .* through a null pointer.*my gpu add.*passed
#include <gpulab/submission.h>

__global__ void sumAll(std::size_t n, const std::int32_t* values, std::int64_t* total) {
    for (std::size_t i = 0; i < n; ++i) {
        *total += values[i];
    }
}

std::int64_t Submission::gpuSum(std::size_t n, const std::int32_t* values) {
    std::int64_t* total = nullptr;
    sumAll<<<1, 1>>>(n, values, total);
    std::int64_t sum = 0;
    cudaMemcpy(&sum, total, sizeof(sum), cudaMemcpyDeviceToHost);
    return sum;
}

// This one is right, and must still be run.
#include "../example/gpu.cu" // NOLINT(bugprone-suspicious-include)
