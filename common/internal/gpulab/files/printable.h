#pragma once

#include <string>
#include <string_view>

namespace GpuLab::Files {

/// A file's text with a space for each control character, which a terminal might act on, but
/// for those in `kept`.
std::string printable(std::string_view text, std::string_view kept = "");

} // namespace GpuLab::Files
