// CUDA's keywords, and the C++ forms of its runtime calls.
#pragma once

#include <cuda_runtime_api.h>
#include <device_launch_parameters.h>
#include <gpulab/emulator/launch.h>

#ifdef GPULAB_EMULATED // These are left for the translation.
#define __global__ __global__
#define __device__ __device__
#else
#define __global__
#define __device__
#define __forceinline__ inline
#endif
#define __host__
#define __grid_constant__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

#define GPULAB_FOR_ANY_TYPE(allocate)                                                              \
    template <class T, class... Rest>                                                              \
    GPULAB_STAND_IN std::enable_if_t<!std::is_same_v<T, void>, cudaError_t> allocate(              \
        T** data, size_t bytes, Rest... rest) {                                                    \
        return allocate((void**)data, bytes, rest...);                                             \
    }
GPULAB_FOR_ANY_TYPE(cudaMalloc)
GPULAB_FOR_ANY_TYPE(cudaMallocManaged)
GPULAB_FOR_ANY_TYPE(cudaMallocHost)
GPULAB_FOR_ANY_TYPE(cudaHostAlloc)
#undef GPULAB_FOR_ANY_TYPE

template <class T>
GPULAB_STAND_IN cudaError_t cudaMallocAsync(T** data, size_t bytes, cudaStream_t) {
    return cudaMalloc(data, bytes);
}

// A __device__ or __constant__ variable is a reference into the emulator's memory.

template <class T>
GPULAB_STAND_IN cudaError_t cudaGetSymbolAddress(void** address, const T& symbol) {
    *address = GpuLab::Emulator::revealVariable(&symbol);
    return cudaSuccess;
}
template <class T>
GPULAB_STAND_IN cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes,
                                               size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                               cudaStream_t = nullptr) {
    return cudaError_t(GpuLab::Emulator::copyVariable((char*)&symbol + offset, from, bytes, kind));
}
template <class T>
GPULAB_STAND_IN cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes,
                                                 size_t offset = 0,
                                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                 cudaStream_t = nullptr) {
    return cudaError_t(
        GpuLab::Emulator::copyVariable(to, (const char*)&symbol + offset, bytes, kind));
}
#define cudaMemcpyToSymbolAsync cudaMemcpyToSymbol
#define cudaMemcpyFromSymbolAsync cudaMemcpyFromSymbol

template <class... Parameters>
cudaError_t cudaFuncSetAttribute(void (*kernel)(Parameters...), cudaFuncAttribute attribute,
                                 int value) {
    return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}

template <class... Parameters>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, void (*kernel)(Parameters...)) {
    return cudaFuncGetAttributes(attributes, reinterpret_cast<const void*>(kernel));
}

GPULAB_STAND_IN cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
    return cudaEventCreateWithFlags(event, flags);
}

// These only ever change a GPU's speed, or tidy up.
template <class Kernel>
cudaError_t cudaFuncSetCacheConfig(Kernel, cudaFuncCache) {
    return cudaSuccess;
}
inline cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) {
    return cudaSuccess;
}
inline cudaError_t cudaDeviceReset() {
    return cudaSuccess;
}
inline cudaError_t cudaThreadSynchronize() {
    return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel, int threads,
                                                          size_t) {
    *blocks = cudaDeviceProp{}.maxThreadsPerMultiProcessor / threads;
    return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, Kernel, size_t = 0,
                                               int mostThreads = 0) {
    *threads = mostThreads > 0 ? mostThreads : cudaDeviceProp{}.maxThreadsPerBlock;
    return cudaDeviceGetAttribute(blocks, cudaDevAttrMultiProcessorCount, 0);
}

template <class... Parameters>
GPULAB_STAND_IN cudaError_t cudaLaunchCooperativeKernel(void (*kernel)(Parameters...), dim3 grid,
                                                        dim3 block, void** arguments,
                                                        size_t sharedBytes = 0,
                                                        cudaStream_t = nullptr) {
    return GpuLab::Emulator::launchPacked(kernel, grid, block, arguments, sharedBytes,
                                          std::index_sequence_for<Parameters...>{});
}
#define cudaLaunchKernel cudaLaunchCooperativeKernel
