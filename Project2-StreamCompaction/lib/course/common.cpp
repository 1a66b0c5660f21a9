#include <stream_compaction/common.h>

#include <string>

#ifdef GPULAB_HAS_CUDA
#include <gpulab/cuda_check.h>
#endif

namespace StreamCompaction {

void detail::checkLastError([[maybe_unused]] const char* message, [[maybe_unused]] const char* file,
                            [[maybe_unused]] int line) {
#ifdef GPULAB_HAS_CUDA
    // Without a GPU every CUDA call fails, this one too; a program that made none has no error.
    const cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess && GpuLab::hasGpu()) {
        GpuLab::checkCuda(status, std::string(file) + ":" + std::to_string(line) + ": " +
                                      (message != nullptr ? message : "CUDA error"));
    }
#endif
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
