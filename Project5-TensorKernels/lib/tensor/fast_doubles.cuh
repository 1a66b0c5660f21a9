#pragma once

#include <gpulab/cuda_check.h>

#include "core/place.h"

namespace TensorKernels::detail {

/// Cards made for graphics take 32 or 64 times as long over a double as over a float.
inline bool hasFastDoubles() {
    int ratio = 0;
    GpuLab::checkCuda(cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio,
                                             currentDevice()),
                      "cudaDeviceGetAttribute");
    return ratio <= 2;
}

} // namespace TensorKernels::detail
