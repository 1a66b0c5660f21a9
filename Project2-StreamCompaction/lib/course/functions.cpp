// The course's functions: each runs one rung on host arrays, under its namespace's timer.
#include <stream_compaction/cpu.h>
#include <stream_compaction/efficient.h>
#include <stream_compaction/naive.h>
#include <stream_compaction/thrust.h>

#include <string>
#include <vector>

#include <gpulab/detail/if_cuda.h>

#include "api/arguments.h"
#include "compact/rungs.h"
#include "scan/rungs.h"
#include "sort/rungs.h"

namespace StreamCompaction {
namespace {

using Common::PerformanceTimer;

struct CourseCall {
    const char* name;
    int n;
    int* out;
    const int* in;
    int numBits = 32;

    std::size_t checkedSize() const {
        if (n < 0) {
            throw GpuLab::InputError(name + (": n is " + std::to_string(n)) +
                                     "; it must not be negative");
        }
        if (numBits < 0 || numBits > 32) {
            throw GpuLab::InputError(name + (": numBits is " + std::to_string(numBits)) +
                                     "; it must be from 0 to 32");
        }
        const auto size = static_cast<std::size_t>(n);
        detail::checkedCall(name, GpuLab::Device::Cpu, {in, out, size, size, sizeof(int)});
        return size;
    }
};

// Both return the number of elements written. Both stop the timer even if the rung throws.

int runOnCpu(const CourseCall& call, void (*rung)(const detail::CpuJob&), PerformanceTimer& timer,
             std::size_t scratchArrays = 0) {
    const std::size_t size = call.checkedSize();
    const std::vector<int> copy(call.in, call.in + (call.in == call.out ? size : 0));
    detail::HostScratch scratch;
    std::ranges::fill(scratch.get<int>(scratchArrays * size), 0); // Its page faults are not timed.
    std::uint64_t count = size;
    timer.startCpuTimer();
    try {
        rung({{copy.empty() ? call.in : copy.data(), size},
              {call.out, size},
              scratch,
              &count,
              static_cast<unsigned>(call.numBits)});
    } catch (...) {
        timer.endCpuTimer();
        throw;
    }
    timer.endCpuTimer();
    return static_cast<int>(count);
}

int runOnGpu(const CourseCall& call, void (*rung)(const detail::GpuJob&), PerformanceTimer& timer) {
    const std::size_t size = call.checkedSize();
    GpuLab::requireGpu(call.name);
    const auto in = GpuLab::toGpu(std::span(call.in, size));
    GpuLab::DeviceBuffer<int> out(size);
    auto count = GpuLab::toGpu(std::vector<std::uint64_t>{size});
    const detail::GpuJob job{in.data(), out.data(), size, count.data(),
                             static_cast<unsigned>(call.numBits)};
    rung(job); // Untimed: it loads the kernels and allocates their scratch.
    timer.startGpuTimer();
    try {
        rung(job);
    } catch (...) {
        timer.endGpuTimer();
        throw;
    }
    timer.endGpuTimer();
    const std::size_t written = GpuLab::toHost(count).front();
    GpuLab::download(out.span().first(written), std::span(call.out, written));
    return static_cast<int>(written);
}

} // namespace

PerformanceTimer& CPU::timer() {
    thread_local PerformanceTimer timer;
    return timer;
}

void CPU::scan(int n, int* odata, const int* idata) {
    runOnCpu({"CPU::scan", n, odata, idata}, detail::cpuScan, timer());
}

int CPU::compactWithoutScan(int n, int* odata, const int* idata) {
    return runOnCpu({"CPU::compactWithoutScan", n, odata, idata}, detail::cpuCompactWithoutScan,
                    timer());
}

int CPU::compactWithScan(int n, int* odata, const int* idata) {
    return runOnCpu({"CPU::compactWithScan", n, odata, idata}, detail::cpuCompactWithScan, timer(),
                    2);
}

void CPU::radixSort(int n, int numBits, int* odata, const int* idata) {
    runOnCpu({"CPU::radixSort", n, odata, idata, numBits}, detail::cpuSort, timer(), 1);
}

PerformanceTimer& Naive::timer() {
    thread_local PerformanceTimer timer;
    return timer;
}

void Naive::scan(int n, int* odata, const int* idata) {
    runOnGpu({"Naive::scan", n, odata, idata}, GPULAB_IF_CUDA(detail::naiveScan), timer());
}

void Naive::radixSort(int n, int numBits, int* odata, const int* idata) {
    runOnGpu({"Naive::radixSort", n, odata, idata, numBits}, GPULAB_IF_CUDA(detail::splitSort),
             timer());
}

PerformanceTimer& Efficient::timer() {
    thread_local PerformanceTimer timer;
    return timer;
}

void Efficient::scan(int n, int* odata, const int* idata) {
    runOnGpu({"Efficient::scan", n, odata, idata}, GPULAB_IF_CUDA(detail::efficientScan), timer());
}

int Efficient::compact(int n, int* odata, const int* idata) {
    return runOnGpu({"Efficient::compact", n, odata, idata},
                    GPULAB_IF_CUDA(detail::efficientCompact), timer());
}

PerformanceTimer& Thrust::timer() {
    thread_local PerformanceTimer timer;
    return timer;
}

void Thrust::scan(int n, int* odata, const int* idata) {
    runOnGpu({"Thrust::scan", n, odata, idata}, GPULAB_IF_CUDA(detail::thrustScan), timer());
}

} // namespace StreamCompaction
