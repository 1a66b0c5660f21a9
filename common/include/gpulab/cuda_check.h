// CUDA status codes as exceptions. For files that are built only with the toolkit.
#pragma once

#include <string_view>

#include <cuda_runtime_api.h>

namespace GpuLab {

/// Throws OutOfMemoryError or DeviceError, naming `call`, unless the status is cudaSuccess.
void checkCuda(cudaError_t status, std::string_view call);

/// Checks that the kernel launch just before it was accepted. It does not wait for the kernel.
inline void checkLaunch(std::string_view kernel) {
    checkCuda(cudaGetLastError(), kernel);
}

} // namespace GpuLab
