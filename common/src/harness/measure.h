// Timing one rung on one problem. docs/measuring.md gives the method.
#pragma once

#include <optional>
#include <vector>

#include <gpulab/buffer.h>
#include <gpulab/detail/emulator.h>
#include <gpulab/harness/ladder.h>

namespace GpuLab::Harness {

struct Timing {
    double ms = 0;     ///< The median.
    double spread = 0; ///< The interquartile range over the median.
    std::size_t runs = 0;
};

Timing summarize(std::vector<double> ms);

struct Measurement {
    Verdict verdict; ///< The first failure among all runs, the warm-up included.
    Timing timing;
    std::optional<double> withTransfersMs;
    std::optional<double> planningMs;
    std::optional<std::size_t> scratchBytes; ///< On the GPU.
    bool isApproximate = false;              ///< A peer passed, though it missed the bound.
    Emulator::Counts counts;                 ///< In place of times, if it was emulated.
};

/// How a rung is repeated without -r, and how it is judged.
struct Terms {
    double budgetMs = 100;
    double longRunMs = 100; ///< After a warm-up that takes so long, one such run is enough.
    bool isPeer = false;
};

class Stopwatch {
public:
    /// Without `repeats`, as many as fit a time budget.
    explicit Stopwatch(std::optional<unsigned> repeats) : repeats_(repeats) {}

    Measurement measure(Problem& problem, std::size_t rung, Processor processor, unsigned blockSize,
                        bool withTransfers, bool runsOnce = false, Terms terms = {});

    /// The speed of a large copy, in GB read and written a second: the limit of memory-bound work.
    double copySpeed(Processor processor);

private:
    template <class Work>
    double timeOnce(Processor processor, Work work);

    std::optional<unsigned> repeats_;
    DeviceBuffer<std::byte> cacheFiller_;
    std::optional<double> cpuCopySpeed_;
    std::optional<double> gpuCopySpeed_;
};

} // namespace GpuLab::Harness
