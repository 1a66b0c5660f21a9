#include "runtime.h"

namespace GpuLab::detail {

int currentDevice() {
    int device = 0;
    checkCuda(cudaGetDevice(&device), "cudaGetDevice");
    return device;
}

} // namespace GpuLab::detail
