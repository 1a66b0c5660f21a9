#pragma once

#include <string>
#include <vector>

namespace GpuLab::Harness {

/// Rows of UTF-8 cells, indented, with no final line end. The first column is set to the left, the
/// others to the right. No row is longer than the first.
std::string formatTable(const std::vector<std::vector<std::string>>& cells);

} // namespace GpuLab::Harness
