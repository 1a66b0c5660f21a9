// Calling cuBLAS and cuSOLVER.
#pragma once

#include <cusolverDn.h>

#include "core/place.h"

namespace TensorKernels::detail {

template <class T>
inline constexpr cudaDataType dataTypeOf = std::same_as<T, float> ? CUDA_R_32F : CUDA_R_64F;

/// The type's full precision: never TF32.
template <class T>
inline constexpr cublasComputeType_t computeTypeOf =
    std::same_as<T, float> ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F;

/// The calling thread's handle on its current GPU, set to the stream.
cublasHandle_t blasHandle(GpuLab::Stream stream);
cusolverDnHandle_t solverHandle(GpuLab::Stream stream);

/// These throw OutOfMemoryError or DeviceError, naming `call`.
void checkVendor(cublasStatus_t status, const char* call);
void checkVendor(cusolverStatus_t status, const char* call);

} // namespace TensorKernels::detail
