#pragma once

#include <gpulab/harness/program.h>

namespace Tasks::Driver {

GpuLab::Harness::Command sumCommand();
GpuLab::Harness::Command addCommand();
GpuLab::Harness::Command componentsCommand();
GpuLab::Harness::Command diceCommand();

using GpuLab::Harness::nameOf;
using GpuLab::Harness::rephrased;

} // namespace Tasks::Driver
