// The two things that every executable can do with its ladders. Each returns whether all passed.
#pragma once

#include <span>

#include <gpulab/harness/driver.h>

namespace GpuLab::Harness {

struct BenchOptions {
    bool blockSizes = false;
    bool headlinesOnly = false;
    std::vector<std::string> keys; ///< If there are any, just these headlines and cells run.
};

bool runBench(std::span<const Ladder> ladders, const Options& options, const BenchOptions& bench);

} // namespace GpuLab::Harness
