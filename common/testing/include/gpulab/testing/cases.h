#pragma once

#include <gpulab/testing/testing.h>

namespace GpuLab::Testing {

/// Runs the program's rows of common/tests/cases/cases.json, and returns how many there were. Each
/// must give the values that it wants, or the refusal or the note that it allows.
std::size_t expectCases(const Harness::Program& program);

} // namespace GpuLab::Testing
