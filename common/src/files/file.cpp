#include <gpulab/files/file.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

#include <gpulab/detail/memory.h>
#include <gpulab/error.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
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

std::string readAll(std::FILE* file, const std::string& name, std::size_t expected) {
    std::string bytes;
    std::size_t size = 0;
    for (std::size_t room = expected + 4096; size == bytes.size(); room *= 2) {
        detail::requireHostMemory(room, name);
        bytes.resize(room);
        size += std::fread(bytes.data() + size, 1, room - size, file);
    }
    if (std::ferror(file) != 0) {
        fail("read", name, lastError());
    }
    bytes.resize(size);
    return bytes;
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

} // namespace

std::string displayName(const std::string& path) {
    return path == "-" ? "standard input" : path;
}

std::string readFile(const std::string& path) {
    if (path == "-") {
#ifdef _WIN32
        _setmode(_fileno(stdin), _O_BINARY);
#endif
        return readAll(stdin, displayName(path), 0);
    }
    const File file(std::fopen(path.c_str(), "rb"));
    if (!file) {
        fail("read", path, lastError());
    }
    std::error_code notRegular;
    const std::uintmax_t size = fs::file_size(path, notRegular);
    return readAll(file.get(), path, notRegular ? 0 : size);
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
        fs::rename(partial, target, error);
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
