#include <gpulab/files/file.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include <zlib.h>

#include <gpulab/detail/host_memory.h>
#include <gpulab/error.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <unistd.h>
#endif

namespace GpuLab::Files {
namespace {

namespace fs = std::filesystem;

std::error_code lastError() {
    return {errno, std::generic_category()};
}

[[noreturn]] void failToRead(const std::string& name, std::error_code error) {
    throw InputError("cannot read " + name + ": " + error.message());
}

gzFile openStandardInput() {
#ifdef _WIN32
    _setmode(0, _O_BINARY);
    return gzdopen(_dup(0), "rb");
#else
    return gzdopen(dup(STDIN_FILENO), "rb");
#endif
}

} // namespace

std::string displayName(const std::string& path) {
    return path == "-" ? "standard input" : path;
}

// zlib passes on a file that is not packed as it is.
InputFile::InputFile(const std::string& path)
    : name_(displayName(path)),
      file_(path == "-" ? openStandardInput() : gzopen(path.c_str(), "rb"), gzclose) {
    if (!file_) {
        failToRead(name_, lastError());
    }
    std::error_code notRegular;
    const std::uintmax_t size = fs::file_size(path, notRegular);
    if (path != "-" && !notRegular && gzdirect(file_.get()) != 0) {
        size_ = size;
    }
}

InputFile::InputFile(std::string name, std::string bytes)
    : name_(std::move(name)), file_(nullptr, gzclose), peeked_(std::move(bytes)) {}

std::size_t InputFile::unpack(char* to, std::size_t count) {
    if (!file_) {
        return 0;
    }
    const std::size_t found = gzfread(to, 1, count, file_.get());
    const std::error_code reason = lastError();
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_ERRNO) {
        failToRead(name_, reason);
    }
    if (status != Z_OK) {
        throw InputError(name_ + ": the .gz file is " +
                         (status == Z_BUF_ERROR ? "cut short" : "damaged"));
    }
    return found;
}

std::string_view InputFile::peek(std::size_t count) {
    if (const std::size_t had = peeked_.size(); had < peekedUsed_ + count) {
        peeked_.resize(peekedUsed_ + count);
        peeked_.resize(had + unpack(peeked_.data() + had, peeked_.size() - had));
    }
    return std::string_view(peeked_).substr(peekedUsed_, count);
}

std::size_t InputFile::read(char* to, std::size_t count) {
    const std::size_t had = peeked_.copy(to, count, peekedUsed_);
    peekedUsed_ += had;
    return had == count ? had : had + unpack(to + had, count - had);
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
