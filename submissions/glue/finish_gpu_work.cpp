// Part of each submission that has CUDA code.
#include <cuda_runtime_api.h>

#include <gpulab/submission.h>

/// Waits for the GPU. Returns what went wrong since the last call, or null.
extern "C" GPULAB_SUBMITTED const char* finishGpuWork() {
    const cudaError_t ofLaunch = cudaGetLastError();
    const cudaError_t error = ofLaunch != cudaSuccess ? ofLaunch : cudaDeviceSynchronize();
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}
