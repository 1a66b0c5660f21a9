#pragma once

#include <gpulab/harness/ladder.h>

namespace RobustGD::Driver {

/// training.png and testing.png, each with a panel for every scenario. The fits are the CPU's.
std::vector<GpuLab::Harness::Picture> drawScenarios(std::uint64_t seed);

} // namespace RobustGD::Driver
