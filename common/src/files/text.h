// From a file's bytes to lines of UTF-8.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace GpuLab::Files {

/// Takes UTF-8, UTF-16 of either byte order, and Latin-1. The result has no byte-order mark, and
/// its digits and signs are ASCII. Throws InputError, naming `name`, for a file that is not text.
std::string decodeText(std::string_view bytes, const std::string& name);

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
