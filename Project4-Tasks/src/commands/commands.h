#pragma once

#include <gpulab/harness/program.h>

namespace Tasks::Driver {

GpuLab::Harness::Command sumCommand();
GpuLab::Harness::Command addCommand();
GpuLab::Harness::Command componentsCommand();
GpuLab::Harness::Command diceCommand();

inline const char* nameOf(GpuLab::Device device) {
    return device == GpuLab::Device::Gpu ? "gpu" : "cpu";
}

} // namespace Tasks::Driver
