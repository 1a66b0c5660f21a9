// The harness's side of emulation. A driver has a twin that is built on the emulator, and starts it
// as a worker for each emulated case. So the driver's own process never takes the emulator for a
// GPU.
#pragma once

#include <filesystem>

#include <gpulab/harness/program.h>

#include "measure.h"

namespace GpuLab::Harness {

/// Null unless this process is a twin.
Emulator::Control* ownEmulator();

/// Where the twin of a driver or of a submission would be. A twin is its own.
std::filesystem::path twinOf(const std::filesystem::path& file);

/// Whether the driver's GPU rungs are emulated. Throws DeviceError if that was asked for in vain.
bool choosesEmulation(const Options& options);

/// What to do about a build without twins.
std::string howToGetEmulator();

/// The -N of a ladder's emulated cases.
std::size_t emulatedSizeOf(const Ladder& ladder, const Options& options);

/// In a twin, the emulator checks and counts this work, and no other.
void runWatched(const std::function<void()>& work);

/// In a twin: one run, its counts and its verdict.
Measurement emulate(Problem& problem, std::size_t rung, const RungInfo& info);

} // namespace GpuLab::Harness
