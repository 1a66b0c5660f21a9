#pragma once

#include <string>
#include <string_view>

namespace GpuLab::Emulator {

/// Preprocessed CUDA as C++ that calls gpulab/emulator/launch.h, line for line. What it does not
/// understand it leaves for the compiler to complain of.
std::string translate(std::string_view cuda);

} // namespace GpuLab::Emulator
