#pragma once

#include <span>
#include <string>

#include "results.h"

namespace GpuLab::Harness {

enum class Sweep { Size, BlockSize };

/// Writes a log-log plot with a line for each rung, of the rows that passed. With none, no file.
void plotTimes(const Ladder& ladder, std::span<const Row> rows, Sweep sweep,
               const std::string& path);

} // namespace GpuLab::Harness
