#pragma once

#include <cuda_runtime_api.h>

namespace GpuLab::Emulator {

/// The card whose limits apply: a small sm_75, or the one that GPULAB_EMULATED_GPU names.
const cudaDeviceProp& card();

} // namespace GpuLab::Emulator
