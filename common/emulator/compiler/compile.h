#pragma once

#include "command.h"

namespace GpuLab::Emulator {

/// Runs a command with `-c`. Beside a submission's object it leaves, for the link:
///
///   OBJECT.source     the path of its file
///   OBJECT.why        the reasons for whatever was left out
///   OBJECT.stubs.cpp  the stand-ins for that
bool compileFile(const Command& command, const std::string& onFailure, std::string& log);

} // namespace GpuLab::Emulator
