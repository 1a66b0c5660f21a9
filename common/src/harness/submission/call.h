// Calling a submission's function, within a worker.
#pragma once

#include <atomic>
#include <chrono>
#include <ctime>

#include <gpulab/harness/submitted.h>

#include "system.h"

namespace GpuLab::Harness {

/// Ends the process if watched work takes too long. Time spent waiting for a busy core is forgiven.
class Watchdog {
public:
    /// From now on it must live as long as the process. giveUp(why) does not return.
    void start(std::function<void(const std::string& why)> giveUp);
    void allow(double seconds) { seconds_ = seconds; }

    void watch(const std::function<void()>& work);

private:
    using Clock = std::chrono::steady_clock;

    std::atomic<Clock::time_point> since_{Clock::time_point::max()};
    std::atomic<std::clock_t> cpuSince_{0};
    std::atomic<double> seconds_{0};
};

struct Variant {
    const char* label;
    void* address;
};

std::vector<Variant> variantsOf(const Module& module, const RungInfo& rung);

/// While it lives, runSubmitted() calls this rung's function.
class SubmittedFunction {
public:
    SubmittedFunction(const Module& module, const RungInfo& rung, unsigned blockSize,
                      Watchdog& watchdog);
    SubmittedFunction(const SubmittedFunction&) = delete;
    SubmittedFunction& operator=(const SubmittedFunction&) = delete;
    ~SubmittedFunction();

    Processor memory() const { return rung_.memory(); }

    /// Returns the time in ms.
    double run(const std::function<void(void*)>& call) const;

private:
    const RungInfo& rung_;
    Watchdog& watchdog_;
    void* address_;
    // From submissions/glue, if the module has them.
    const char* (*finishGpuWork_)();
    double (*takeOwnMs_)();
};

/// The time of the submitted function that has run since the last call, if one has.
std::optional<double> takeSubmittedMs();

} // namespace GpuLab::Harness
