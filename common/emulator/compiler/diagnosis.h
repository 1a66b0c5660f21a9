// What the messages of GCC and nvcc say about a file that does not compile.
#pragma once

#include "command.h"
#include "declarations.h"

namespace GpuLab::Emulator {

Words errorsIn(const std::string& log);

/// Whether the error may be of something of CUDA's that the emulator lacks, and so no mistake.
bool isAboutCuda(const std::string& error, const std::string& preprocessed);

struct Blamed {
    Declaration declaration;
    std::string error;
};

/// The declarations of `text`, compiled as the file `source`, that the log blames: the last first.
/// An error inside a template or a macro of another file is blamed on the line that uses it.
std::vector<Blamed> blamedBy(const std::string& log, const std::string& source,
                             const std::string& text);

} // namespace GpuLab::Emulator
