// A text file, a megabyte or so at a time.
#pragma once

#include <gpulab/files/file.h>

#include "../text.h"

namespace GpuLab::Files {

inline bool isLineEnd(char character) {
    return character == '\n' || character == '\r';
}

class TextWindow {
public:
    /// The longest row.
    static constexpr std::size_t maxBytes = std::size_t{16} << 20;

    static constexpr std::size_t paddingBytes = 32;

    /// Throws InputError for a file that is not text.
    TextWindow(InputFile file, std::string start);

    /// Whole lines, each with its line end, so a scan that stops there needs no other check, and
    /// paddingBytes more may be read. They are UTF-8 or Latin-1, and valid until the next call of
    /// advance().
    std::string_view lines() const { return {text_.data(), wholeBytes_}; }
    bool isLast() const { return atEnd_; }

    /// Drops the first `used` bytes, and reads on. Not in the last window. `line` is the line that
    /// the rest starts on, for the InputError if that is longer than maxBytes.
    void advance(std::size_t used, std::size_t line);

private:
    void read();

    InputFile file_;
    Encoding encoding_;
    std::string undecoded_;
    std::string text_;
    std::size_t wholeBytes_ = 0;
    bool atEnd_ = false;
};

} // namespace GpuLab::Files
