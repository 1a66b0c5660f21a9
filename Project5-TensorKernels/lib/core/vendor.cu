#include "core/vendor.cuh"

#include <map>

#include <gpulab/cuda_check.h>

namespace TensorKernels::detail {
namespace {

struct Handles {
    std::unique_ptr<cublasContext, decltype(&cublasDestroy)> blas{nullptr, cublasDestroy};
    std::unique_ptr<cusolverDnContext, decltype(&cusolverDnDestroy)> solver{nullptr,
                                                                            cusolverDnDestroy};
};

Handles& ownHandles() {
    thread_local std::map<int, Handles> handles;
    return handles[currentDevice()];
}

} // namespace

void checkVendor(cublasStatus_t status, const char* call) {
    if (status == CUBLAS_STATUS_ALLOC_FAILED) {
        GpuLab::checkCuda(cudaErrorMemoryAllocation, call);
    }
    if (status != CUBLAS_STATUS_SUCCESS) {
        throw GpuLab::DeviceError(std::string(call) + ": " + cublasGetStatusString(status));
    }
}

void checkVendor(cusolverStatus_t status, const char* call) {
    if (status == CUSOLVER_STATUS_ALLOC_FAILED) {
        GpuLab::checkCuda(cudaErrorMemoryAllocation, call);
    }
    if (status != CUSOLVER_STATUS_SUCCESS) {
        throw GpuLab::DeviceError(std::string(call) + ": cuSOLVER failed with status " +
                                  std::to_string(status));
    }
}

cublasHandle_t blasHandle(GpuLab::Stream stream) {
    auto& handle = ownHandles().blas;
    if (!handle) {
        cublasHandle_t made = nullptr;
        checkVendor(cublasCreate(&made), "cublasCreate");
        handle.reset(made);
    }
    checkVendor(cublasSetStream(handle.get(), stream), "cublasSetStream");
    return handle.get();
}

cusolverDnHandle_t solverHandle(GpuLab::Stream stream) {
    auto& handle = ownHandles().solver;
    if (!handle) {
        cusolverDnHandle_t made = nullptr;
        checkVendor(cusolverDnCreate(&made), "cusolverDnCreate");
        handle.reset(made);
    }
    checkVendor(cusolverDnSetStream(handle.get(), stream), "cusolverDnSetStream");
    return handle.get();
}

} // namespace TensorKernels::detail
