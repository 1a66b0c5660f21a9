// What one cell of text says, as a number.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <gpulab/files/number_list.h>

namespace GpuLab::Files {

/// Trimmed, and without a pair of quotes around it.
std::string_view unquote(std::string_view cell);

/// Empty, NA, N/A, #N/A, NaN, null or None, in any case.
bool isMissing(std::string_view cell);

/// The mark that the cell must be using, or Detect if it reads under both or neither.
DecimalMark markShownBy(std::string_view cell);

/// The cell as from_chars takes it: no `+`, no thousands separators, and a decimal point. Nothing
/// if it is not a number under `mark`. The result may point into `buffer`.
std::optional<std::string_view> plainNumber(std::string_view cell, DecimalMark mark,
                                            std::string& buffer);

/// Under either mark.
bool isNumber(std::string_view cell);

} // namespace GpuLab::Files
