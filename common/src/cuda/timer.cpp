#include <gpulab/timer.h>

#include <gpulab/cuda_check.h>
#include <gpulab/detail/event.h>

namespace GpuLab {

void detail::EventDeleter::operator()(CUevent_st* event) const noexcept {
    cudaEventDestroy(event);
}

GpuTimer::GpuTimer(Stream stream) : stream_(stream) {
    requireGpu("GpuTimer");
    start_ = detail::makeEvent(cudaEventDefault);
    stop_ = detail::makeEvent(cudaEventDefault);
}

void GpuTimer::start() {
    checkCuda(cudaEventRecord(start_.get(), stream_), "GpuTimer::start");
}

double GpuTimer::elapsedMs() {
    float ms = 0;
    checkCuda(cudaEventRecord(stop_.get(), stream_), "GpuTimer::elapsedMs");
    checkCuda(cudaEventSynchronize(stop_.get()), "the timed GPU work");
    checkCuda(cudaEventElapsedTime(&ms, start_.get(), stop_.get()), "GpuTimer::elapsedMs");
    return ms;
}

} // namespace GpuLab
