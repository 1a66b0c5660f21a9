// Stand-ins for the functions that were left out of a submission. Each says why when it is called.
#pragma once

#include <map>

#include "command.h"

namespace GpuLab::Emulator {

/// A reason that starts so skips a function, as gpulab/submission.h's skip() does. Any other fails
/// it, and is added to the module's `buildErrors` as it loads.
inline const std::string notEmulated = "not emulated: ";

struct Functions {
    Words symbols{};
    Words variants{}; ///< Each as the first two arguments of addVariant().
};

/// By the reason why they are missing.
using Missing = std::map<std::string, Functions>;

/// Adds those of gpulab/submission.h that the text has a body for, and its variants. The text may
/// be preprocessed or not.
void addSubmittedFunctions(const std::string& text, Functions& found);

/// Adds a function whose name looks like one of those, even with its fourth letter in lower case.
void addIfSubmitted(std::string name, Functions& found);

/// Writes a file that defines them as functions that throw. Returns its path.
std::string writeStubs(const std::string& path, const Missing& missing);

} // namespace GpuLab::Emulator
