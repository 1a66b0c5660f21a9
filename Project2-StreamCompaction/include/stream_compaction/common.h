// The CIS 565 interface: this header, cpu.h, naive.h, efficient.h and thrust.h.
//
// Arrays are host memory of n ints, and odata may be idata. Each call records its time, without
// allocation or transfers, in its namespace's timer(); each thread has its own timers. A negative n
// throws GpuLab::InputError, and a GPU call without a GPU throws GpuLab::DeviceError.
#pragma once

// Programs written for the course count on its common.h to bring these in.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#if defined(GPULAB_HAS_CUDA) && __has_include(<cuda_runtime.h>)
#include <cuda_runtime.h>
#endif

#include <optional>

#include <gpulab/error.h>
#include <gpulab/timer.h>

/// Throws GpuLab::DeviceError, with `msg` and this place, if an earlier CUDA call has failed.
// NOLINTNEXTLINE(readability-identifier-naming): the course's name
#define checkCUDAError(msg) ::StreamCompaction::detail::checkLastError(msg, __FILE__, __LINE__)

/// log2(x) rounded down; 0 for x below 2.
constexpr int ilog2(int x) {
    int log = 0;
    for (; x > 1; x /= 2) {
        ++log;
    }
    return log;
}

/// log2(x) rounded up; 0 for x below 2.
constexpr int ilog2ceil(int x) {
    return x <= 1 ? 0 : ilog2(x - 1) + 1;
}

namespace StreamCompaction {
namespace detail {
void checkLastError(const char* message, const char* file, int line);
} // namespace detail

namespace Common {

/// Times in milliseconds. Starting a running timer or ending a stopped one throws InputError.
class PerformanceTimer {
public:
    void startCpuTimer();
    void endCpuTimer();
    void startGpuTimer();
    void endGpuTimer();

    float getCpuElapsedTimeForPreviousOperation() const { return cpuMs_; }
    float getGpuElapsedTimeForPreviousOperation() const { return gpuMs_; }

private:
    GpuLab::CpuTimer cpu_;
    std::optional<GpuLab::GpuTimer> gpu_; // Made on first use: CPU timing needs no GPU.
    bool cpuRunning_ = false;
    bool gpuRunning_ = false;
    float cpuMs_ = 0;
    float gpuMs_ = 0;
};

} // namespace Common
} // namespace StreamCompaction
