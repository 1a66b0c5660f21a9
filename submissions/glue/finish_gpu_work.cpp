// Part of each submission that has CUDA code.
#include <new>
#include <vector>

#include <cuda_runtime_api.h>

#include <gpulab/submission.h>

namespace {

struct Block {
    void* data = nullptr;
    std::size_t bytes = 0;
};

std::vector<Block> blocks; // A call's k-th request gets the block that the last call's did.
std::size_t requests = 0;

} // namespace

void* Submission::detail::scratchBytes(std::size_t bytes) {
    Block& block = requests < blocks.size() ? blocks[requests] : blocks.emplace_back();
    ++requests;
    if (block.bytes != bytes) {
        cudaFree(block.data);
        block = {};
        if (cudaMalloc(&block.data, bytes) != cudaSuccess) {
            throw std::bad_alloc();
        }
        block.bytes = bytes;
    }
    return block.data;
}

/// Waits for the GPU. Returns what went wrong since the last call, or null.
extern "C" GPULAB_SUBMITTED const char* finishGpuWork() {
    requests = 0;
    const cudaError_t ofLaunch = cudaGetLastError();
    const cudaError_t error = ofLaunch != cudaSuccess ? ofLaunch : cudaDeviceSynchronize();
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}
