// The arithmetic of launching a kernel.
#pragma once

#include <cstddef>

#include <gpulab/cuda_check.h>

namespace GpuLab::detail {

/// The blocks that cover `items` when each takes `perBlock`.
inline unsigned blocksFor(std::size_t items, std::size_t perBlock) {
    return static_cast<unsigned>((items + perBlock - 1) / perBlock);
}

/// This thread's place in the grid. In 32 bits the product would overflow past 2^32 threads.
__device__ inline std::size_t globalThread() {
    return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ inline std::size_t gridThreads() {
    return std::size_t{gridDim.x} * blockDim.x;
}

/// For any 64-bit integer type. CUDA has it only for unsigned long long.
template <class T>
__device__ void atomicAdd64(T* total, long long value) {
    static_assert(sizeof(T) == sizeof(unsigned long long));
    atomicAdd(reinterpret_cast<unsigned long long*>(total), static_cast<unsigned long long>(value));
}

/// Lets a kernel take more than the default 48 KB of dynamic shared memory.
template <class Kernel>
void allowSharedBytes(Kernel* kernel, std::size_t bytes) {
    checkCuda(cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel),
                                   cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(bytes)),
              "cudaFuncSetAttribute");
}

/// What a kernel declares as __shared__.
template <class Kernel>
std::size_t staticSharedBytes(Kernel* kernel) {
    cudaFuncAttributes attributes{};
    checkCuda(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(kernel)),
              "cudaFuncGetAttributes");
    return attributes.sharedSizeBytes;
}

/// The block's dynamic shared memory.
template <class T>
__device__ T* dynamicShared() {
    extern __shared__ uint4 dynamicSharedMemory[];
    return reinterpret_cast<T*>(dynamicSharedMemory);
}

} // namespace GpuLab::detail
