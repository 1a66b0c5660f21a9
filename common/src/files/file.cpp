#include <gpulab/files/file.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include <gpulab/detail/host_memory.h>
#include <gpulab/error.h>

#include "gzip.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <unistd.h>
#endif

namespace GpuLab::Files {
namespace {

[[noreturn]] void failToRead(const std::string& path, int code) {
    throw InputError("cannot read " + displayName(path) + ": " +
                     std::generic_category().message(code));
}

std::FILE* openStandardInput() {
#ifdef _WIN32
    _setmode(0, _O_BINARY);
    return _fdopen(_dup(0), "rb");
#else
    return fdopen(dup(STDIN_FILENO), "rb");
#endif
}

ByteSource openBytes(const std::string& path) {
    std::FILE* const file = path == "-" ? openStandardInput() : std::fopen(path.c_str(), "rb");
    if (file == nullptr) {
        failToRead(path, errno);
    }
    return [path, shared = std::shared_ptr<std::FILE>(file, [](std::FILE* open) {
                      std::fclose(open);
                  })](char* to, std::size_t count) {
        const std::size_t found = std::fread(to, 1, count, shared.get());
        if (std::ferror(shared.get()) != 0) {
            failToRead(path, errno);
        }
        return found;
    };
}

} // namespace

std::string displayName(const std::string& path) {
    return path == "-" ? "standard input" : path;
}

InputFile::InputFile(const std::string& path) : name_(displayName(path)), source_(openBytes(path)) {
    std::error_code notRegular;
    const std::uintmax_t size = std::filesystem::file_size(path, notRegular);
    if (peek(gzipMagic.size()) == gzipMagic) {
        peeked_.clear();
        source_ = unpackGzip(std::move(source_), name_);
    } else if (path != "-" && !notRegular) {
        size_ = size;
    }
}

InputFile::InputFile(std::string name, std::string bytes)
    : name_(std::move(name)), source_([](char*, std::size_t) { return std::size_t{0}; }),
      peeked_(std::move(bytes)) {}

std::string_view InputFile::peek(std::size_t count) {
    if (const std::size_t had = peeked_.size(); had < peekedUsed_ + count) {
        peeked_.resize(peekedUsed_ + count);
        peeked_.resize(had + source_(peeked_.data() + had, peeked_.size() - had));
    }
    return std::string_view(peeked_).substr(peekedUsed_, count);
}

std::size_t InputFile::read(char* to, std::size_t count) {
    const std::size_t had = peeked_.copy(to, count, peekedUsed_);
    peekedUsed_ += had;
    return had == count ? had : had + source_(to + had, count - had);
}

std::string InputFile::readRest(std::size_t most) {
    std::string bytes;
    for (std::size_t size = std::min<std::uint64_t>(most, size_.value_or(0) + 4096);;
         size = std::min(most, 2 * size)) {
        const std::size_t had = bytes.size();
        detail::requireHostMemory(had + size, name_);
        detail::reserveLarge(bytes, size);
        bytes.resize(size);
        bytes.resize(had + read(bytes.data() + had, size - had));
        if (bytes.size() < size || size == most) {
            return bytes;
        }
    }
}

std::string readFile(const std::string& path) {
    return InputFile(path).readRest();
}

} // namespace GpuLab::Files
