#include <gpulab/files/file.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>
#include <thread>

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

namespace fs = std::filesystem;

struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

std::error_code lastError() {
    return {errno, std::generic_category()};
}

[[noreturn]] void fail(const char* action, const std::string& name, std::error_code error) {
    throw InputError(std::string("cannot ") + action + " " + name + ": " + error.message());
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
    File file(path == "-" ? openStandardInput() : std::fopen(path.c_str(), "rb"));
    if (!file) {
        fail("read", displayName(path), lastError());
    }
    return
        [path, shared = std::shared_ptr<std::FILE>(std::move(file))](char* to, std::size_t count) {
            const std::size_t found = std::fread(to, 1, count, shared.get());
            if (const std::error_code reason = lastError(); std::ferror(shared.get()) != 0) {
                fail("read", displayName(path), reason);
            }
            return found;
        };
}

std::error_code writeAll(std::FILE* file, std::string_view bytes) {
    const bool written = file != nullptr &&
                         (bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file) == 1) &&
                         std::fflush(file) == 0;
    return written ? std::error_code() : lastError();
}

std::error_code writeTo(const fs::path& path, const char* mode, std::string_view bytes) {
    File file(std::fopen(path.string().c_str(), mode));
    const std::error_code error = writeAll(file.get(), bytes);
    return error || std::fclose(file.release()) == 0 ? error : lastError();
}

// Windows refuses while another program, such as a virus scanner, has either file open.
std::error_code replaceFile(const fs::path& from, const fs::path& to) {
    std::error_code error;
    fs::rename(from, to, error);
#ifdef _WIN32
    for (int tries = 0; error && tries < 50; ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        fs::rename(from, to, error);
    }
#endif
    return error;
}

} // namespace

std::string displayName(const std::string& path) {
    return path == "-" ? "standard input" : path;
}

InputFile::InputFile(const std::string& path) : name_(displayName(path)), source_(openBytes(path)) {
    std::error_code notRegular;
    const std::uintmax_t size = fs::file_size(path, notRegular);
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

void writeStandardOutput(std::string_view bytes) {
    if (const std::error_code error = writeAll(stdout, bytes)) {
        fail("write", "standard output", error);
    }
}

void writeFile(const std::string& path, std::string_view bytes) {
    if (path == "-" || path == "/dev/stdout") {
        writeStandardOutput(bytes);
        return;
    }
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    if (fs::exists(old) && !fs::is_regular_file(old)) {
        if (const std::error_code failure = writeTo(path, "wb", bytes)) {
            fail("write", path, failure);
        }
        return;
    }
    // Renaming would replace even a read-only file, and a link instead of what it points to.
    if (fs::exists(old) && !File(std::fopen(path.c_str(), "ab"))) {
        fail("write", path, lastError());
    }
    const fs::path resolved = fs::canonical(path, error);
    const fs::path target = error ? fs::path(path) : resolved;
    const fs::path partial =
        target.parent_path() / (".gpulab-" + std::to_string(std::random_device()()) + ".partial");

    error = writeTo(partial, "wbx", bytes);
    if (!error && fs::exists(old)) {
        std::error_code unsupported;
        fs::permissions(partial, old.permissions(), unsupported);
    }
    if (!error) {
        error = replaceFile(partial, target);
    }
    if (error) {
        std::error_code ignored;
        fs::remove(partial, ignored);
        fail("write", path, error);
    }
}

void makeDirectory(const std::string& path) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) {
        fail("make the folder", path, error);
    }
}

} // namespace GpuLab::Files
