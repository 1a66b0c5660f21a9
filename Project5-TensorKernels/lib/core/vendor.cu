#include "core/vendor.cuh"

#include <list>
#include <map>
#include <mutex>

#include <gpulab/cuda_check.h>

namespace TensorKernels::detail {
namespace {

struct Handles {
    cublasHandle_t blas = nullptr;
    cusolverDnHandle_t solver = nullptr;
};

// A thread may end after CUDA has shut down, when destroying a handle would crash. So it leaves its
// handles, which it has for each GPU, to the next thread that needs some.
class BorrowedHandles {
public:
    BorrowedHandles() {
        const std::scoped_lock lock(mutex());
        if (spare().empty()) {
            spare().emplace_back();
        }
        own_.splice(own_.end(), spare(), spare().begin());
    }
    BorrowedHandles(const BorrowedHandles&) = delete;
    BorrowedHandles& operator=(const BorrowedHandles&) = delete;
    ~BorrowedHandles() {
        const std::scoped_lock lock(mutex());
        spare().splice(spare().end(), own_);
    }

    Handles& on(int device) { return own_.front()[device]; }

private:
    using Sets = std::list<std::map<int, Handles>>;

    static std::mutex& mutex() {
        static auto& instance = *new std::mutex;
        return instance;
    }
    static Sets& spare() {
        static auto& instance = *new Sets;
        return instance;
    }

    Sets own_;
};

Handles& ownHandles() {
    thread_local BorrowedHandles handles;
    return handles.on(currentDevice());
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
    if (handle == nullptr) {
        checkVendor(cublasCreate(&handle), "cublasCreate");
    }
    checkVendor(cublasSetStream(handle, stream), "cublasSetStream");
    return handle;
}

cusolverDnHandle_t solverHandle(GpuLab::Stream stream) {
    auto& handle = ownHandles().solver;
    if (handle == nullptr) {
        checkVendor(cusolverDnCreate(&handle), "cusolverDnCreate");
    }
    checkVendor(cusolverDnSetStream(handle, stream), "cusolverDnSetStream");
    return handle;
}

} // namespace TensorKernels::detail
