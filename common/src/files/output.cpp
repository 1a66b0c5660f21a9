#include <gpulab/files/output.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <thread>

#include <gpulab/error.h>
#include <gpulab/files/printable.h>
#include <gpulab/harness/interruption.h>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace GpuLab::Files {
namespace {

using Path = std::filesystem::path;

[[noreturn]] void failToWrite(const std::string& name,
                              std::error_code error = {errno, std::generic_category()}) {
    throw InputError("cannot write " + name + ": " + error.message());
}

bool isTerminal(std::FILE* file) {
#ifdef _WIN32
    return _isatty(_fileno(file)) != 0;
#else
    return isatty(fileno(file)) != 0;
#endif
}

bool writeAll(std::FILE* file, std::string_view bytes) {
    std::string shown;
    if (isTerminal(file)) {
        shown = printable(bytes, "\n\t");
        bytes = shown;
    }
    return (bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file) == 1) &&
           std::fflush(file) == 0;
}

void writeAs(const std::string& name, const Path& path, const char* mode, std::string_view bytes) {
    std::FILE* const file = std::fopen(path.string().c_str(), mode);
    if (file == nullptr) {
        failToWrite(name);
    }
    const bool isWritten = writeAll(file, bytes);
    const std::error_code reason(errno, std::generic_category());
    if (std::fclose(file) != 0 || !isWritten) {
        isWritten ? failToWrite(name) : failToWrite(name, reason);
    }
}

// Windows refuses while another program, such as a virus scanner, has either file open.
std::error_code moveFile(const Path& from, const Path& to) {
    std::error_code error;
    std::filesystem::rename(from, to, error);
#ifdef _WIN32
    for (int tries = 0; error && tries < 50; ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        std::filesystem::rename(from, to, error);
    }
#endif
    return error;
}

// The open descriptor that a path leads to, such as /proc/123/fd/1, or else an empty path. Links
// are followed one at a time, because a descriptor is itself a link, to the file that it has open.
Path descriptorBehind(Path path) {
    constexpr int mostLinks = 40;
    std::error_code error;
    for (int links = 0; links < mostLinks && !error; ++links) {
        const Path folder = canonical(absolute(path, error).parent_path(), error);
        if (folder == "/dev/fd" ||
            (folder.generic_string().starts_with("/proc/") && folder.filename() == "fd")) {
            return folder / path.filename();
        }
        path = folder / read_symlink(path, error);
    }
    return {};
}

// A descriptor may stand for a file that the shell has opened to append to.
bool isStream(const std::string& path) {
    std::error_code unknown;
    const std::filesystem::file_status status = std::filesystem::status(path, unknown);
    return !descriptorBehind(path).empty() || (exists(status) && !is_regular_file(status));
}

// New files are written beside the old ones, and then renamed. Unless commit() succeeds, the
// destructor puts everything back.
class Replacement {
public:
    Replacement() = default;
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;

    ~Replacement() {
        std::error_code ignored;
        for (const File& file : files_) {
            if (!isCommitted_ && file.isOldAside) {
                ignored = moveFile(file.old, file.target);
            } else if (!isCommitted_ && file.isInPlace) {
                std::filesystem::remove(file.target, ignored);
            } else {
                std::filesystem::remove(file.old, ignored);
            }
            std::filesystem::remove(file.partial, ignored);
        }
        for (std::size_t i = 0; !isCommitted_ && i < newFolders_.size(); ++i) {
            std::filesystem::remove(newFolders_[i], ignored);
        }
    }

    void makeFolder(const std::string& folder) {
        std::error_code unknown;
        for (Path path = folder; !path.empty() && !exists(path, unknown) && !unknown;
             path = path.parent_path()) {
            newFolders_.push_back(path);
        }
        makeDirectory(folder);
    }

    void add(const Output& output) {
        std::error_code unknown;
        const std::filesystem::file_status old = std::filesystem::status(output.path, unknown);
        // Renaming would replace even a read-only file, and a link instead of what it points to.
        if (exists(old)) {
            writeAs(output.path, output.path, "ab", "");
        }
        const Path resolved = std::filesystem::canonical(output.path, unknown);
        const Path target = unknown ? Path(output.path) : resolved;
        const std::string stem =
            (target.parent_path() / (".gpulab-" + std::to_string(std::random_device()()))).string();
        files_.push_back({output.path, target, stem + ".partial", stem + ".old", exists(old)});
        writeAs(output.path, files_.back().partial, "wbx", output.bytes());
        if (exists(old)) {
            std::filesystem::permissions(files_.back().partial, old.permissions(), unknown);
        }
        delay_.check();
    }

    // The last rename decides, so that one needs no way back.
    void commit() {
        for (File& file : files_) {
            std::error_code error;
            if (file.replaces && &file != &files_.back()) {
                error = moveFile(file.target, file.old);
                file.isOldAside = !error;
            }
            if (!error) {
                error = moveFile(file.partial, file.target);
            }
            if (error) {
                failToWrite(file.name, error);
            }
            file.isInPlace = true;
        }
        isCommitted_ = true;
    }

private:
    struct File {
        std::string name;
        Path target;
        Path partial;
        Path old;
        bool replaces;
        bool isOldAside = false;
        bool isInPlace = false;
    };

    Harness::DelayedInterruption delay_;
    std::vector<File> files_;
    std::vector<Path> newFolders_; // The innermost first.
    bool isCommitted_ = false;
};

} // namespace

bool isStandardOutput(const std::string& path) {
    if (path == "-" || path == "/dev/stdout") {
        return true;
    }
    const Path descriptor = descriptorBehind(path);
    return !descriptor.empty() && descriptor == descriptorBehind("/dev/fd/1");
}

void writeStandardOutput(std::string_view bytes) {
    if (!writeAll(stdout, bytes)) {
        failToWrite("standard output");
    }
}

void writeFiles(const std::vector<Output>& outputs, const std::string& folder) {
    std::vector<const Output*> files;
    for (const Output& output : outputs) {
        if (isStandardOutput(output.path)) {
            writeStandardOutput(output.bytes());
        } else if (isStream(output.path)) {
            writeAs(output.path, output.path, "ab", output.bytes());
        } else if (!output.path.empty()) {
            files.push_back(&output);
        }
    }
    Replacement replacement;
    if (!folder.empty()) {
        replacement.makeFolder(folder);
    }
    for (const Output* file : files) {
        replacement.add(*file);
    }
    replacement.commit();
}

void makeDirectory(const std::string& path) {
    std::error_code error;
    std::filesystem::create_directories(path, error);
    if (error) {
        throw InputError("cannot make the folder " + path + ": " + error.message());
    }
}

} // namespace GpuLab::Files
