#include "emulation.h"

#include <algorithm>

#include "submission/system.h"

namespace GpuLab::Harness {

Emulator::Control* ownEmulator() {
    static Emulator::Control* const emulator = Module().emulator();
    return emulator;
}

std::filesystem::path twinOf(const std::filesystem::path& file) {
    const std::filesystem::path folder = file.parent_path();
    return folder.filename() == "emulated" ? file : folder / "emulated" / file.filename();
}

bool choosesEmulation(const Options& options) {
    std::error_code unknown;
    const bool hasTwin = std::filesystem::is_regular_file(twinOf(ownExecutable()), unknown);
    if (options.asksForEmulation && !hasTwin) {
        throw DeviceError("--device emulated: " + howToGetEmulator());
    }
    return options.asksForEmulation || ownEmulator() != nullptr ||
           (hasTwin && options.device == Device::Auto && !hasGpu());
}

std::string howToGetEmulator() {
    return "this build has no emulator, which needs Linux (on Windows, WSL), GCC and Boost.Context";
}

std::size_t emulatedSizeOf(const Ladder& ladder, const Options& options) {
    const std::size_t size = options.size.value_or(ladder.emulatedSize);
    return options.asksForEmulation ? size : std::min(size, ladder.emulatedSize);
}

void runWatched(const std::function<void()>& work) {
    Emulator::Control* const emulator = ownEmulator();
    if (emulator != nullptr) {
        emulator->watch(true);
    }
    work();
    if (emulator != nullptr) {
        emulator->watch(false);
    }
}

Measurement emulate(Problem& problem, std::size_t rung, const RungInfo& info) {
    problem.plan(rung);
    problem.prepare(info.memory());
    const auto run = [&] { problem.run(rung, defaultBlockSize); };
    info.isSubmitted() ? run() : runWatched(run); // Of the former, just the call is watched.
    Measurement result;
    result.counts = ownEmulator()->takeCounts();
    result.verdict = problem.check(info.memory());
    return result;
}

} // namespace GpuLab::Harness
