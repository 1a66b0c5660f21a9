#include <gpulab/cuda_check.h>
#include <gpulab/detail/current_gpu.h>

namespace GpuLab::detail {

int currentDevice() {
    int device = 0;
    checkCuda(cudaGetDevice(&device), "cudaGetDevice");
    return device;
}

} // namespace GpuLab::detail
