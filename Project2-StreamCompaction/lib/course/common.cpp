#include <stream_compaction/common.h>

#include <string>

#include <gpulab/detail/current_gpu.h>

namespace StreamCompaction {

void detail::checkLastError(const char* message, const char* file, int line) {
    GpuLab::detail::checkPendingError(std::string(file) + ":" + std::to_string(line) + ": " +
                                      (message != nullptr ? message : "CUDA error"));
}

namespace Common {
namespace {

void require(bool condition, const char* message) {
    if (!condition) {
        throw GpuLab::InputError(message);
    }
}

} // namespace

void PerformanceTimer::startCpuTimer() {
    require(!cpuRunning_, "startCpuTimer: the CPU timer is already running");
    cpuRunning_ = true;
    cpu_.start();
}

void PerformanceTimer::endCpuTimer() {
    require(cpuRunning_, "endCpuTimer: the CPU timer is not running");
    cpuMs_ = static_cast<float>(cpu_.elapsedMs());
    cpuRunning_ = false;
}

void PerformanceTimer::startGpuTimer() {
    require(!gpuRunning_, "startGpuTimer: the GPU timer is already running");
    if (!gpu_) {
        gpu_.emplace();
    }
    gpu_->start();
    gpuRunning_ = true;
}

void PerformanceTimer::endGpuTimer() {
    require(gpuRunning_, "endGpuTimer: the GPU timer is not running");
    gpuRunning_ = false;
    gpuMs_ = gpu_ ? static_cast<float>(gpu_->elapsedMs()) : 0;
}

} // namespace Common
} // namespace StreamCompaction
