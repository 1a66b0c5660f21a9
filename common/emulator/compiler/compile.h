#pragma once

#include "command.h"

namespace GpuLab::Emulator {

/// Runs a command with `-c`. Beside a submission's object it leaves, for the link:
///
///   OBJECT.source     the path of its file
///   OBJECT.why        a line for whatever was left out: a piece of its symbol, a tab and the
///   reason OBJECT.stubs.cpp  the stand-ins for that
bool compileFile(const Command& command, const std::string& onFailure, std::string& log);

} // namespace GpuLab::Emulator
