#include <gpulab/detail/cost.h>

#include <algorithm>

#include <gpulab/detail/current_gpu.h>
#include <gpulab/detail/parallel.h>
#include <gpulab/device.h>

namespace GpuLab::detail {
namespace {

constexpr double cudaStartMs = 700;
constexpr double callMs = 0.1;
constexpr double busBytesPerMs = 25e6; // PCIe 4.
constexpr double stagedBytesPerThreadMs = 5e6;
constexpr double shareOfPeak = 0.5;

// The CPU's time, less what the GPU spends whatever its speed.
double msLeftForKernels(const Cost& cost, Host host) {
    const auto threads = static_cast<double>(host.threads);
    const double rate =
        cost.isPinned ? busBytesPerMs : std::min(busBytesPerMs, threads * stagedBytesPerThreadMs);
    return cost.cpuMs / std::min(threads, static_cast<double>(cost.mostCores)) -
           (host.hasCudaStarted ? callMs : cudaStartMs) - cost.latencyMs - cost.busBytes / rate;
}

} // namespace

// A core multiplies and adds in one cycle, and memory moves its width twice in one.
bool isGpuFaster(const Cost& cost, Host host, const Card& card) {
    const double flopsPerMs = 2.0 * card.multiprocessors * card.coresEach * card.clockKhz /
                              (cost.isOfDoubles ? card.floatsPerDouble : 1);
    const double bytesPerMs = 2.0 * card.memoryClockKhz * card.memoryBusBits / 8;
    const double peakMs = cost.flops / flopsPerMs + cost.memoryBytes / std::max(bytesPerMs, 1.0);
    return peakMs / shareOfPeak < msLeftForKernels(cost, host);
}

bool isGpuFaster(const Cost& cost) {
    const Host host{threadCount(), hasCudaStarted()};
    if (msLeftForKernels(cost, host) <= 0) {
        return false;
    }
    const std::optional<Card> card = currentCard();
    return card && isGpuFaster(cost, host, *card) && hasGpu();
}

} // namespace GpuLab::detail
