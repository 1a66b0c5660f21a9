#include <gpulab/detail/current_gpu.h>
#include <gpulab/detail/host_memory.h>

#include <atomic>

#include <gpulab/cuda_check.h>
#include <gpulab/error.h>

namespace GpuLab::detail {
namespace {

std::atomic<std::size_t> allocatedBytes = 0;

} // namespace

std::size_t allocatedGpuBytes() {
    return allocatedBytes;
}

template <>
void* Allocator<Memory::Gpu>::allocate(std::size_t bytes) {
    requireGpu("DeviceBuffer");
    void* data = nullptr;
    cudaError_t status = cudaMalloc(&data, bytes);
    if (status == cudaErrorMemoryAllocation) {
        releaseScratch();
        status = cudaMalloc(&data, bytes);
        cudaGetLastError();
    }
    if (status == cudaErrorMemoryAllocation) {
        throw OutOfMemoryError("out of GPU memory: asked for " + describeBytes(bytes) + " with " +
                               describeBytes(freeGpuBytes()) + " of " +
                               describeBytes(gpuInfo().memoryBytes) + " free");
    }
    checkCuda(status, "cudaMalloc");
    allocatedBytes += bytes;
    return data;
}

template <>
void Allocator<Memory::Gpu>::operator()(void* data) const noexcept {
    cudaFree(data);
}

template <>
void* Allocator<Memory::Pinned>::allocate(std::size_t bytes) {
    requireGpu("PinnedBuffer");
    requireHostMemory(bytes, "a pinned buffer");
    void* data = nullptr;
    const cudaError_t status = cudaHostAlloc(&data, bytes, cudaHostAllocPortable);
    if (status == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        throw OutOfMemoryError("out of memory: could not pin " + describeBytes(bytes));
    }
    checkCuda(status, "cudaHostAlloc");
    return data;
}

template <>
void Allocator<Memory::Pinned>::operator()(void* data) const noexcept {
    cudaFreeHost(data);
}

void copyDeviceBytes(const void* from, void* to, std::size_t bytes, Stream stream) {
    requireGpu("copyOnGpu");
    if (bytes != 0 && from != to) {
        checkCuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream), "copyOnGpu");
    }
}

void fillDeviceBytes(void* device, unsigned char value, std::size_t bytes, Stream stream) {
    requireGpu("fillBytes");
    if (bytes != 0) {
        checkCuda(cudaMemsetAsync(device, value, bytes, stream), "fillBytes");
    }
}

} // namespace GpuLab::detail
