// How often some six-sided dice add up to a target: by rolling them, and exactly.
//
//     const Tasks::Estimate found = Tasks::rollDice({.dice = 3, .target = 9, .trials = 1 << 30});
//
// Calls throw GpuLab::InputError for a number out of range, and GpuLab::DeviceError if they need a
// GPU and there is none.
#pragma once

#include <cstdint>
#include <functional>

#include <gpulab/device.h>

namespace Tasks {

struct Experiment {
    std::uint64_t dice = 3;           ///< From 1 to 1000.
    std::uint64_t target = 3 * dice;  ///< Any total; one that cannot come up has no hits.
    std::uint64_t trials = 1'000'000; ///< From 1 to 2^40.
    std::uint64_t seed = 565;
};

struct Estimate {
    std::uint64_t hits = 0; ///< The same for a seed on any device, with any number of threads.
    double probability = 0;
    /// Wilson's 95% interval.
    double low = 0;
    double high = 0;
    GpuLab::Device device = GpuLab::Device::Cpu;
};

/// Auto takes the GPU if that is faster, its start-up included. During a long run, `onProgress` is
/// told the trials done so far.
Estimate rollDice(const Experiment& experiment, GpuLab::Device device = GpuLab::Device::Auto,
                  const std::function<void(std::uint64_t)>& onProgress = {});

/// By convolution, to 12 digits. A probability below 1e-308 may be 0.
double exactProbability(std::uint64_t dice, std::uint64_t target);

} // namespace Tasks
