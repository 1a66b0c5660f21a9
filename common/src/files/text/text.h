// Step 1: from a file's bytes to blocks of whole lines in UTF-8.
#pragma once

#include <gpulab/files/file.h>

#include "unicode.h"

namespace GpuLab::Files {

inline bool isLineEnd(char character) {
    return character == '\n' || character == '\r';
}

/// Throws InputError with the file, the line and the cause.
[[noreturn]] void refuseLine(const std::string& name, std::uint64_t line, const std::string& cause);

struct Block {
    /// So many bytes may be read past the text.
    static constexpr std::size_t padding = 32;
    static constexpr std::size_t maxRowBytes = std::size_t{16} << 20;

    std::string bytes;
    std::size_t size = 0;
    bool isLast = false;
    bool endsMidRow = false; ///< Its last line end is not the file's.

    /// Ends in a line end, unless it is empty.
    std::string_view text() const { return {bytes.data(), size}; }
    void assign(std::string_view text);
    void tidy();
};

class TextFile {
public:
    /// Throws InputError for a file that is not text.
    explicit TextFile(InputFile file);

    const std::string& name() const { return file_.name(); }
    std::optional<std::uint64_t> size() const { return file_.size(); }

    /// The next `size` bytes or so, not yet tidy. If they hold no line end, the block ends mid-row,
    /// after one of `separators`; failing that it grows, up to Block::maxRowBytes. The last block
    /// has at least the file's last 16 kB, where any rows of totals are.
    void read(Block& block, std::size_t size, std::string_view separators);
    /// Makes the block the start of the next.
    void putBack(const Block& block);

private:
    void fill(Block& block, std::size_t size);

    InputFile file_;
    std::optional<Decoder> wide_; // Of UTF-16.
    std::string rest_;
    bool atEnd_ = false;
};

} // namespace GpuLab::Files
