#pragma once

#include "command.h"

namespace GpuLab::Emulator {

/// Links with stubs for the functions that are missing. `why` is for those that no compile error
/// explains, and may be empty.
bool linkWithStubs(const Command& command, const std::string& why, std::string& log);

/// Leaves out each file that keeps the others from linking. It always leaves a module, so that the
/// driver has a verdict on these files and not on older ones.
bool linkSubmission(Command command, std::string& log);

} // namespace GpuLab::Emulator
