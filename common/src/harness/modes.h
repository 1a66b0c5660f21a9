// The two things that every executable can do with its ladders. Each returns whether all passed.
#pragma once

#include <span>

#include <gpulab/harness/program.h>

namespace GpuLab::Harness {

bool runDriver(std::span<const Ladder> ladders, const Options& options);

struct BenchOptions {
    bool blockSizes = false;
    bool headlinesOnly = false;
};

bool runBench(std::span<const Ladder> ladders, const Options& options, const BenchOptions& bench);

} // namespace GpuLab::Harness
