#include "measure.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <gpulab/detail/current_gpu.h>
#include <gpulab/detail/parallel.h>
#include <gpulab/detail/scratch.h>
#include <gpulab/timer.h>
#include <gpulab/transfer.h>

#include "submission/call.h"

namespace GpuLab::Harness {
namespace {

constexpr unsigned minRepeats = 3;
constexpr unsigned maxRepeats = 31;
constexpr double longCpuRunMs = 500;

// Calls `once` for a warm-up, and then for the repeats, until `verdict` turns into a failure.
// Unless repeats were asked for, a warm-up of `enoughMs` is the only run.
template <class Once>
Timing repeat(std::optional<unsigned> repeats, const Verdict& verdict, double enoughMs, Terms terms,
              Once once) {
    const double warmUp = once();
    if (!verdict.passed() || (!repeats && warmUp >= enoughMs)) {
        return summarize({warmUp});
    }
    std::vector<double> times;
    const CpuTimer spent;
    const auto wantsMore = [&] {
        if (repeats) {
            return times.size() < *repeats;
        }
        if (times.size() == 1 && std::min(warmUp, times.front()) >= terms.longRunMs) {
            return false;
        }
        return times.size() < minRepeats ||
               (times.size() < maxRepeats && spent.elapsedMs() < terms.budgetMs);
    };
    while (verdict.passed() && wantsMore()) {
        times.push_back(once());
    }
    return summarize(std::move(times));
}

} // namespace

Timing summarize(std::vector<double> ms) {
    std::ranges::sort(ms);
    const auto quantile = [&](double share) {
        const double position = share * static_cast<double>(ms.size() - 1);
        const auto below = static_cast<std::size_t>(position);
        const double step = ms[std::min(below + 1, ms.size() - 1)] - ms[below];
        return ms[below] + (position - static_cast<double>(below)) * step;
    };
    const double median = quantile(0.5);
    return {median, median > 0 ? (quantile(0.75) - quantile(0.25)) / median : 0, ms.size()};
}

template <class Work>
double Stopwatch::timeOnce(Processor processor, Work work) {
    if (processor == Processor::Cpu) {
        const CpuTimer timer;
        work();
        return timer.elapsedMs();
    }
    if (cacheFiller_.size() == 0) {
        cacheFiller_ = DeviceBuffer<std::byte>(2 * gpuInfo().l2Bytes);
    }
    GpuTimer timer;
    // This empties L2, and keeps the GPU busy while the CPU queues the timed work.
    fillBytes(cacheFiller_, 0);
    timer.start();
    work();
    return timer.elapsedMs();
}

Measurement Stopwatch::measure(Problem& problem, std::size_t rung, Processor processor,
                               unsigned blockSize, bool withTransfers, bool runsOnce, Terms terms) {
    const bool onGpu = processor == Processor::Gpu;
    Measurement result;
    result.planningMs = problem.plan(rung);
    const double enoughMs = runsOnce ? 0 : onGpu ? HUGE_VAL : longCpuRunMs;
    bool isRepeat = false;
    result.timing = repeat(repeats_, result.verdict, enoughMs, terms, [&] {
        problem.prepare(processor);
        detail::takeScratchPeak();
        const double ms = timeOnce(processor, [&] { problem.run(rung, blockSize); });
        if (onGpu) {
            result.scratchBytes = detail::takeScratchPeak();
        }
        result.verdict = isRepeat ? problem.checkAgain(processor) : problem.check(processor);
        isRepeat = true;
        if (terms.isPeer && result.verdict.isNear) {
            result.isApproximate = true;
            result.verdict = {};
        }
        return takeSubmittedMs().value_or(ms);
    });
    result.timing.ms /= problem.workDone(rung);
    if (onGpu && withTransfers && result.verdict.passed()) {
        const auto once = [&] {
            problem.prepare(Processor::Cpu);
            problem.prepare(Processor::Gpu);
            synchronize();
            const CpuTimer timer;
            problem.upload();
            problem.run(rung, blockSize);
            problem.download();
            const double ms = timer.elapsedMs();
            result.verdict = problem.check(Processor::Cpu);
            return ms;
        };
        result.withTransfersMs = result.timing.ms >= terms.longRunMs
                                     ? once()
                                     : repeat(minRepeats, result.verdict, HUGE_VAL, terms, once).ms;
    }
    return result;
}

double Stopwatch::copySpeed(Processor processor) {
    std::optional<double>& known = processor == Processor::Gpu ? gpuCopySpeed_ : cpuCopySpeed_;
    if (known) {
        return *known;
    }
    const auto speedOf = [&](std::size_t bytes, auto copy) {
        const Timing timing =
            repeat(5, {}, HUGE_VAL, {}, [&] { return timeOnce(processor, copy); });
        return 2e-6 * static_cast<double>(bytes) / timing.ms;
    };
    if (processor == Processor::Gpu) {
        const std::size_t bytes = std::min(std::size_t{1} << 30, detail::freeGpuBytes() / 4);
        DeviceBuffer<std::byte> from(bytes);
        DeviceBuffer<std::byte> to(bytes);
        fillBytes(from, 0x5A);
        known = speedOf(bytes, [&] { copyOnGpu(from, to); });
    } else {
        constexpr std::size_t bytes = std::size_t{1} << 28;
        HostBuffer<std::byte> from(bytes);
        HostBuffer<std::byte> to(bytes);
        std::memset(from.data(), 0x5A, bytes);
        known = speedOf(bytes, [&] {
            detail::parallelRanges(bytes, [&](std::size_t begin, std::size_t end) {
                std::memcpy(to.data() + begin, from.data() + begin, end - begin);
            });
        });
    }
    return *known;
}

} // namespace GpuLab::Harness
