#pragma once

#include "command.h"

namespace GpuLab::Emulator {

/// Runs a command with `-c`. Beside a submission's object it leaves, for the link:
///
///   OBJECT.source     the path of its file
///   OBJECT.why        a line for each part left out: a piece of its symbol, a tab, the reason
///   OBJECT.stubs.cpp  the stand-ins for those parts
bool compileFile(const Command& command, const std::string& onFailure, std::string& log);

} // namespace GpuLab::Emulator
