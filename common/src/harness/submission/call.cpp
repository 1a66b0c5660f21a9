#include "call.h"

#include <algorithm>
#include <cctype>
#include <climits>
#include <cstring>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include <gpulab/timer.h>
#include <gpulab/transfer.h>

#include "../emulation.h"

namespace GpuLab::Harness {
namespace {

const SubmittedFunction* runningFunction = nullptr;
std::optional<double> submittedMs;

} // namespace

void Watchdog::start(std::function<void(const std::string&)> giveUp) {
    std::thread([this, end = std::move(giveUp)] {
        for (;;) {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            const double seconds = seconds_;
            const Clock::time_point since = since_;
            const double passed = std::chrono::duration<double>(Clock::now() - since).count();
            const double used = static_cast<double>(std::clock() - cpuSince_) / CLOCKS_PER_SEC;
            // A function that sleeps for ever uses no time, so there is a limit to waiting too.
            if (std::min(passed, used) > seconds || passed > 5 * seconds) {
                end(fmt::format("did not finish in {} s, which --timeout sets", seconds));
            }
        }
    }).detach();
}

void Watchdog::watch(const std::function<void()>& work) {
    cpuSince_ = std::clock();
    since_ = Clock::now();
    work();
    since_ = Clock::time_point::max();
}

std::vector<Variant> variantsOf(const Module& module, const RungInfo& rung) {
    auto* const variantOf =
        reinterpret_cast<const char* (*)(const char*, unsigned, void**)>(module.find("variantOf"));
    std::vector<Variant> variants;
    for (Variant next{}; variantOf != nullptr; variants.push_back(next)) {
        next.label =
            variantOf(rung.function.c_str(), static_cast<unsigned>(variants.size()), &next.address);
        if (next.label == nullptr) {
            break;
        }
    }
    return variants;
}

SubmittedFunction::SubmittedFunction(const Module& module, const RungInfo& rung, unsigned blockSize,
                                     Watchdog& watchdog)
    : rung_(rung), watchdog_(watchdog),
      address_(rung.variant ? variantsOf(module, rung).at(*rung.variant).address
                            : module.find(rung.function)),
      finishGpuWork_(reinterpret_cast<decltype(finishGpuWork_)>(module.find("finishGpuWork"))),
      takeOwnMs_(reinterpret_cast<decltype(takeOwnMs_)>(module.find("takeOwnMs"))) {
    if (auto* const setBlockSize =
            reinterpret_cast<void (*)(unsigned)>(module.find("setBlockSize"))) {
        setBlockSize(blockSize);
    }
    runningFunction = this;
}

SubmittedFunction::~SubmittedFunction() {
    runningFunction = nullptr;
}

double SubmittedFunction::run(const std::function<void(void*)>& call) const {
    double ms = 0;
    watchdog_.watch([&] {
        if (rung_.processor == Processor::Cpu) {
            const CpuTimer timer;
            call(address_);
            ms = timer.elapsedMs();
            return;
        }
        GpuTimer timer;
        timer.start();
        runWatched([&] { call(address_); });
        ms = timer.elapsedMs();
        const CpuTimer forOtherStreams;
        // The module has a copy of CUDA's runtime of its own, and only that knows of a bad launch.
        if (const char* const error = finishGpuWork_ != nullptr ? finishGpuWork_() : nullptr) {
            throw DeviceError(error);
        }
        // The events are on the default stream, which does not wait for every other.
        constexpr double idleWaitMs = 0.03;
        const double waitedMs = forOtherStreams.elapsedMs();
        ms += waitedMs > idleWaitMs ? waitedMs : 0;
    });
    const double own = takeOwnMs_ != nullptr ? takeOwnMs_() : 0;
    return own > 0 ? own : ms;
}

std::optional<double> takeSubmittedMs() {
    return std::exchange(submittedMs, std::nullopt);
}

RungInfo submittedRung(const std::string& operation, Processor processor, std::size_t stopsAfter) {
    const std::string where = processor == Processor::Gpu ? "gpu" : "cpu";
    return {.name = fmt::format("my {} {:c}{}", where, std::tolower(operation.front()),
                                operation.substr(1)),
            .processor = processor,
            .usesBlockSize = processor == Processor::Gpu,
            .maxSize = INT_MAX,
            .isSlow = true,
            .stopsAfter = stopsAfter,
            .function = where + operation};
}

void runSubmitted(const std::function<void(void*)>& call) {
    if (runningFunction == nullptr) {
        throw Error("a submission's rung runs only in a worker");
    }
    submittedMs = runningFunction->run(call);
}

void deliverBytes(const void* value, void* to, std::size_t bytes) {
    if (runningFunction->memory() == Processor::Gpu) {
        detail::uploadBytes(value, to, bytes, nullptr);
    } else {
        std::memcpy(to, value, bytes);
    }
}

} // namespace GpuLab::Harness
