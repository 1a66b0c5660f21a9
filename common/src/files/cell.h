// What one cell of text says, as a number.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <gpulab/files/number_list.h>

namespace GpuLab::Files {

/// Trimmed, and without a pair of quotes around it.
std::string_view unquote(std::string_view cell);

/// Empty, NA, N/A, #N/A, NaN, NaT, \N, null or None, in any case.
bool isMissing(std::string_view cell);

/// "12 kg", "$5", "(3)" or "<0.1": a value gone wrong, which must not pass for a header.
bool startsLikeValue(std::string_view line);

/// Of a trimmed line. A spreadsheet's error, such as #N/A, is no comment.
bool isComment(std::string_view line);

/// The mark that the cell must be using, or Detect if it reads under both or neither.
DecimalMark markShownBy(std::string_view cell);

/// The cell as from_chars takes it: no `+`, no thousands separators, and a decimal point. Nothing
/// if it is not a number under `mark`. The result may point into `buffer`.
std::optional<std::string_view> plainNumber(std::string_view cell, DecimalMark mark,
                                            std::string& buffer);

/// Under either mark.
bool isNumber(std::string_view cell);

} // namespace GpuLab::Files
