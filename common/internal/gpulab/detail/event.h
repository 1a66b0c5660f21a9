#pragma once

#include <gpulab/cuda_check.h>
#include <gpulab/timer.h>

namespace GpuLab::detail {

inline Event makeEvent(unsigned flags) {
    cudaEvent_t event = nullptr;
    checkCuda(cudaEventCreateWithFlags(&event, flags), "cudaEventCreate");
    return Event(event);
}

} // namespace GpuLab::detail
