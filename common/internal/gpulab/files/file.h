// Files in. Each call throws InputError with the path and the system's reason.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace GpuLab::Files {

/// Copies the next `count` bytes and returns their number, which is smaller only at the end.
using ByteSource = std::function<std::size_t(char* to, std::size_t count)>;

/// A file that is read a piece at a time, and unpacked if it is .gz.
class InputFile {
public:
    /// `-` is standard input.
    explicit InputFile(const std::string& path);
    /// A file that is in memory already.
    InputFile(std::string name, std::string bytes);
    InputFile(InputFile&&) = default;
    InputFile& operator=(InputFile&&) = default;

    /// As messages show it.
    const std::string& name() const { return name_; }
    /// Nothing for a pipe, a device or a .gz file.
    std::optional<std::uint64_t> size() const { return size_; }

    /// The next `count` bytes, or all there are, which are left to be read.
    std::string_view peek(std::size_t count);
    /// Fewer than `count` only at the end of the file.
    std::size_t read(char* to, std::size_t count);
    /// Reads the rest, up to `most` bytes. Throws OutOfMemoryError for more than memory holds.
    std::string readRest(std::size_t most = SIZE_MAX);

private:
    std::string name_;
    std::optional<std::uint64_t> size_;
    ByteSource source_;
    std::string peeked_;
    std::size_t peekedUsed_ = 0;
};

/// `-` is standard input. Throws OutOfMemoryError, before reading, for a file larger than memory.
std::string readFile(const std::string& path);

/// The path as messages show it.
std::string displayName(const std::string& path);

} // namespace GpuLab::Files
