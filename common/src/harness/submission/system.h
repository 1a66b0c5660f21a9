// What running a worker needs of the operating system.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <gpulab/detail/emulator.h>

namespace GpuLab::Harness {

/// Empty if the system does not say.
std::filesystem::path ownExecutable();

/// Runs the program that is the first word, and waits. Returns how it ended, as in "crashed
/// (Segmentation fault)".
std::string runExecutable(std::vector<std::string> words);

/// Lets it take this process's place, so that a debugger goes on with it.
[[noreturn]] void becomeExecutable(std::vector<std::string> words);

/// For such a child: what it prints goes to stderr, it reads nothing, and a crash is quiet.
void detachFromUser();

/// Ends such a child with status 0, running no destructor.
[[noreturn]] void endAtOnce();

std::size_t pageBytes();
void setReadable(void* page, bool isReadable);

/// A shared library, which stays loaded.
class Module {
public:
    /// The program itself.
    Module() = default;
    /// Throws InputError.
    explicit Module(const std::string& path);

    /// Null if it has no such function.
    void* find(const std::string& name) const;

    /// The one that it is linked with, or null.
    Emulator::Control* emulator() const {
        auto* const get = reinterpret_cast<decltype(&gpulabEmulator)>(find("gpulabEmulator"));
        return get != nullptr ? get() : nullptr;
    }

private:
    void* handle_ = nullptr;
};

} // namespace GpuLab::Harness
