// From a file's bytes to lines of UTF-8.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <gpulab/files/printable.h>

namespace GpuLab::Files {

inline constexpr auto nowhere = std::string_view::npos;

/// Takes UTF-8, UTF-16 of either byte order, and Latin-1. The result has no byte-order mark, and
/// its digits and signs are ASCII. Throws InputError, naming `name`, for a file that is not text.
std::string decodeText(std::string_view bytes, const std::string& name);

// The steps of decodeText, for a reader that takes a file in pieces.

enum class Encoding { Bytes, Utf16Little, Utf16Big };

/// From a file's first bytes. Throws InputError, naming `name`, for a compressed file.
Encoding encodingOf(std::string_view start, const std::string& name);

/// Appends the UTF-8 of whole characters, and returns how many bytes they took.
std::size_t appendUtf16(std::string_view bytes, Encoding encoding, std::string& text);

/// UTF-8, or else Latin-1, as UTF-8 with ASCII digits and signs and no invisible marks.
std::string tidyText(std::string_view bytes);

void appendUtf8(std::string& text, char32_t code);

/// Throws InputError with the file, the line and the cause.
[[noreturn]] void refuseLine(const std::string& name, std::size_t line, const std::string& cause);

inline bool isDigit(char character) {
    return character >= '0' && character <= '9';
}

/// Without the blanks at either end, no-break spaces included.
std::string_view trim(std::string_view text);

/// For a message: in quotes, cut short if long, and with no control characters.
std::string quote(std::string_view text);

struct Line {
    std::string_view text;
    std::size_t number = 0; ///< From 1.
};

/// Lines end in LF, CRLF or CR. A copy reads on from the same place.
class LineReader {
public:
    explicit LineReader(std::string_view text) : rest_(text) {}

    std::optional<Line> next();

private:
    std::string_view rest_;
    std::size_t number_ = 0;
};

} // namespace GpuLab::Files
