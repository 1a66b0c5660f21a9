#include "sanitizer.h"

#include <sstream>

#include <gpulab/files/printable.h>

namespace GpuLab::Harness {

std::vector<std::string> sanitizerCommand(const std::string& tool, const std::string& reportPath) {
    // A call that fails is the driver's to report.
    return {"compute-sanitizer", "--tool=" + tool,         "--log-file=" + reportPath,
            "--print-limit=1",   "--report-api-errors=no", "--show-backtrace=no"};
}

// Each line starts with a row of "=". The first is a title, the last a summary, and a line with
// nothing more ends a finding.
std::string firstFinding(std::string_view report) {
    std::istringstream lines{std::string(report)};
    std::string finding;
    std::string line;
    std::getline(lines, line);
    while (std::getline(lines, line)) {
        const std::size_t start = line.find_first_not_of("= \r");
        if (start == std::string::npos || line.find(" SUMMARY: ") != std::string::npos) {
            break;
        }
        finding += (finding.empty() ? "" : " ") +
                   line.substr(start, line.find_last_not_of(" \r") + 1 - start);
    }
    return Files::printable(finding);
}

} // namespace GpuLab::Harness
