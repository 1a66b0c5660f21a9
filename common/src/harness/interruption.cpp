#include <gpulab/harness/interruption.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

#include <gpulab/error.h>

namespace GpuLab::Harness {
namespace {

#ifdef _WIN32
constexpr std::array delayedSignals{SIGINT, SIGTERM};
#else
constexpr std::array delayedSignals{SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
#endif

std::atomic<int> waitingSignal = 0;
std::mutex delayMutex;
int delays = 0;
std::array<void (*)(int), delayedSignals.size()> usualHandlers;

} // namespace

DelayedInterruption::DelayedInterruption() {
    const std::scoped_lock lock(delayMutex);
    check();
    for (std::size_t i = 0; delays == 0 && i < delayedSignals.size(); ++i) {
        usualHandlers[i] =
            std::signal(delayedSignals[i], [](int signal) { waitingSignal = signal; });
        if (usualHandlers[i] == SIG_IGN) { // As under nohup.
            std::signal(delayedSignals[i], SIG_IGN);
        }
    }
    ++delays;
}

DelayedInterruption::~DelayedInterruption() {
    const std::scoped_lock lock(delayMutex);
    if (--delays > 0) {
        return;
    }
    for (std::size_t i = 0; i < delayedSignals.size(); ++i) {
        std::signal(delayedSignals[i], usualHandlers[i]);
    }
    if (const int signal = waitingSignal.exchange(0)) {
        std::raise(signal);
    }
}

void DelayedInterruption::check() {
    if (waitingSignal != 0) {
        throw Error("interrupted");
    }
}

} // namespace GpuLab::Harness
