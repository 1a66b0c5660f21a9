// Running a worker under the tools of NVIDIA's compute-sanitizer.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace GpuLab::Harness {

inline constexpr std::array sanitizerTools{"memcheck", "racecheck", "initcheck", "synccheck"};

/// The words to put before a program, so that the tool writes its report to that file.
std::vector<std::string> sanitizerCommand(const std::string& tool, const std::string& reportPath);

/// The start of a report's first finding, as one line. Empty if it has none.
std::string firstFinding(std::string_view report);

} // namespace GpuLab::Harness
