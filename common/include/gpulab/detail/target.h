#pragma once

#include <gpulab/device.h>

namespace GpuLab::detail {

/// A call's last argument: a Device for host arrays, or a stream for GPU ones.
struct Target {
    Target(Device wanted) : device(wanted) {}
    Target(Stream queue) : device(Device::Gpu), stream(queue), isResident(true) {}

    Device device;
    Stream stream = nullptr;
    bool isResident = false; ///< The arrays are in GPU memory.
};

} // namespace GpuLab::detail
