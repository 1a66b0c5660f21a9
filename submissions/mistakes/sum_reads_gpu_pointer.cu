// The host reads the total where it lies.
//
// Run: tasks -N 1000
// Emulated: sum_reads_gpu_pointer.cu:20: the host reads .* through a GPU pointer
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
    addEach<<<static_cast<unsigned>((n + 255) / 256), 256>>>(n, values, total);
    cudaDeviceSynchronize();
    const auto sum = static_cast<std::int64_t>(*total);
    cudaFree(total);
    return sum;
}
