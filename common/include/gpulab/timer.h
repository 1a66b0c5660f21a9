#pragma once

#include <chrono>
#include <memory>

#include <gpulab/device.h>

struct CUevent_st; // NOLINT(readability-identifier-naming): CUDA's own name

namespace GpuLab {

/// Wall-clock time since construction or the last start().
class CpuTimer {
public:
    void start() { start_ = Clock::now(); }
    double elapsedMs() const {
        return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

namespace detail {
struct EventDeleter {
    void operator()(CUevent_st* event) const noexcept;
};
using Event = std::unique_ptr<CUevent_st, EventDeleter>;
} // namespace detail

/// The GPU's own time for the work queued between start() and elapsedMs(), by CUDA events.
class GpuTimer {
public:
    /// Throws DeviceError without a GPU.
    explicit GpuTimer(Stream stream = nullptr);

    void start();
    /// Waits for that work.
    double elapsedMs();

private:
    Stream stream_;
    detail::Event start_;
    detail::Event stop_;
};

} // namespace GpuLab
