// Fresh GPU memory is often zero, so on a GPU this may pass.
// Run: tasks -N 1000
// Emulated: sum_never_clears_total.cu:10: in addEach, .* which was never written
// Sanitizer: initcheck: Uninitialized __global__ memory read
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
    addEach<<<static_cast<unsigned>((n + 255) / 256), 256>>>(n, values, total);
    std::int64_t sum = 0;
    cudaMemcpy(&sum, total, sizeof(sum), cudaMemcpyDeviceToHost);
    cudaFree(total);
    return sum;
}
