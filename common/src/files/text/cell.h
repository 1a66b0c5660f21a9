// What one cell of text says.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include <fast_float/fast_float.h>

#include <gpulab/files/reading.h>

namespace GpuLab::Files {

inline constexpr auto nowhere = std::string_view::npos;

/// Below this, a double holds every integer.
inline constexpr double exactIntegerLimit = 0x1p53;

inline bool isDigit(char character) {
    return character >= '0' && character <= '9';
}

/// In any case of ASCII letters.
inline bool isWord(std::string_view text, std::string_view word) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return std::ranges::equal(text, word, {}, lower, lower);
}

inline bool endsWithWord(std::string_view text, std::string_view word) {
    return isWord(text.substr(text.size() - std::min(text.size(), word.size())), word);
}

inline bool isTruth(std::string_view cell) {
    return isWord(cell, "true") || isWord(cell, "false");
}

/// Of none but these characters.
inline bool isMadeOf(std::string_view text, std::string_view characters) {
    return text.find_first_not_of(characters) == nowhere;
}

std::string_view trim(std::string_view text);

/// For a message: in quotes, cut short if long, and with no control characters.
std::string quote(std::string_view text);

/// With one quote for each pair of them or \", and no zero bytes.
std::string unescape(std::string_view cell);

/// As a spreadsheet's add-ins write them: #N/A Invalid Security.
bool startsErrorWithCause(std::string_view text);

/// A spreadsheet's #N/A, #NV, #SPILL! or #####.
bool isSheetError(std::string_view cell);

/// Empty, NA, N/A, NaN, NaT, \N, null or None in any case, or a spreadsheet's error.
bool isMissing(std::string_view cell);

/// "12 kg", "$5", "(3)" or "<0.1": a value gone wrong, which must not pass for a header.
bool startsLikeValue(std::string_view cell);

/// "about 12" does, and "sensor12" does not.
bool holdsNumber(std::string_view cell);

/// The cell as from_chars takes it: no `+`, no thousands separators, a decimal point, and `e` for
/// Fortran's `D`. False if it is not a number under `mark`. Between semicolons or tabs, a space may
/// part the thousands too.
bool toPlainNumber(std::string_view cell, DecimalMark mark, char separator, std::string& plain);

/// Under either mark.
bool isNumber(std::string_view cell, char separator = ',');

/// Of the digits that the text starts with, or 0.
std::uint64_t leadingInteger(std::string_view text);

/// Of text such as 12, -3, 5.0 or 1.2e+01. 007 and +4412 are names, which must stay as they are.
std::optional<std::int64_t> integerId(std::string_view text);

/// The mark that the cell must be using, or Detect if it reads under both or neither.
DecimalMark markShownBy(std::string_view cell, char separator);

/// Reads the numbers that make up nearly every file. False for any other cell, and for a value so
/// large that it needs a closer look.
inline bool readUsualNumber(std::string_view cell, char mark, double& value) {
    const char* const end = cell.data() + cell.size();
    const auto [stop, error] = fast_float::from_chars_advanced(
        cell.data(), end, value,
        fast_float::parse_options(fast_float::chars_format::general, mark));
    return stop == end && error == std::errc{} && std::abs(value) < exactIntegerLimit;
}

/// Reads 1 to 18 digits, and nothing else. It may look at 8 bytes past the cell.
inline bool readDigits(std::string_view cell, std::uint64_t& value) {
    if (cell.size() - 1 >= 18) {
        return false;
    }
    // Up to eight digits at once: right-align them, then join neighbours into pairs, fours and all.
    std::uint64_t faults = 0;
    value = 0;
    for (std::size_t at = 0, count = (cell.size() - 1) % 8 + 1; at < cell.size();
         at += count, count = 8) {
        std::uint64_t word = 0;
        std::memcpy(&word, cell.data() + at, sizeof(word));
        word = (word ^ 0x3030303030303030) << (64 - 8 * count);
        faults |= (word + 0x7676767676767676) | word; // Above 9, a byte gets its top bit.
        word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
        word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
        value = value * 100'000'000 + ((word * 10000 + (word >> 32)) & 0xFFFFFFFF);
    }
    return (faults & 0x8080808080808080) == 0;
}

} // namespace GpuLab::Files
