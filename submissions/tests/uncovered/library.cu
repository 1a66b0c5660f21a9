// The emulator has no CUB, so this file does not compile for it.
#include <cub/device/device_reduce.cuh>

#include <gpulab/submission.h>

std::int64_t Submission::gpuSum(std::size_t n, const std::int32_t* values) {
    std::int64_t* total = nullptr;
    void* scratch = nullptr;
    std::size_t bytes = 0;
    cudaMallocManaged(&total, sizeof(*total));
    cub::DeviceReduce::Sum(scratch, bytes, values, total, n);
    cudaMalloc(&scratch, bytes);
    cub::DeviceReduce::Sum(scratch, bytes, values, total, n);
    cudaFree(scratch);
    const std::int64_t sum = *total;
    cudaFree(total);
    return sum;
}
