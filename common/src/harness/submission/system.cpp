#include "system.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <fmt/format.h>

#include <gpulab/error.h>

#ifdef _WIN32
#include <crtdbg.h>
#include <io.h>
#include <process.h>
#include <windows.h>
#else
#include <dlfcn.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace GpuLab::Harness {
namespace {

[[noreturn]] void failToStart(const std::string& program, int error) {
    throw Error(fmt::format("cannot start {}: {}", program, std::strerror(error)));
}

// The words and a null pointer.
std::vector<char*> commandLineOf(std::vector<std::string>& words, const std::string& quote) {
    std::vector<char*> pointers;
    for (std::string& word : words) {
        word.insert(0, quote).append(quote);
        pointers.push_back(word.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

} // namespace

#ifdef _WIN32

std::filesystem::path ownExecutable() {
    std::wstring path(1 << 15, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    return path;
}

void becomeExecutable(std::vector<std::string> words) {
    failToStart(words.front(), ENOSYS); // Only a twin is ever asked to, and Windows has none.
}

std::string runExecutable(std::vector<std::string> words) {
    const std::string program = words.front();
    errno = 0;
    const std::intptr_t status =
        _spawnvp(_P_WAIT, program.c_str(), commandLineOf(words, "\"").data());
    if (status == -1 && errno != 0) {
        failToStart(program, errno);
    }
    const auto code = static_cast<std::uint32_t>(status);
    return code >> 28 == 0xC
               ? fmt::format("crashed (exception {:#x})", code)
               : fmt::format("ended the program with status {}", static_cast<int>(code));
}

void detachFromUser() {
    _dup2(2, 1);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    static_cast<void>(std::freopen("NUL", "r", stdin));
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    _set_error_mode(_OUT_TO_STDERR);
#ifdef _MSC_VER
    _set_abort_behavior(0, _WRITE_ABORT_MSG | _CALL_REPORTFAULT);
    for ([[maybe_unused]] const int report : {_CRT_ASSERT, _CRT_ERROR}) {
        _CrtSetReportMode(report, _CRTDBG_MODE_FILE);
        _CrtSetReportFile(report, _CRTDBG_FILE_STDERR);
    }
#endif
}

// _Exit would wait for the loader's lock, and run a DLL's destructors.
void endAtOnce() {
    TerminateProcess(GetCurrentProcess(), 0);
    std::_Exit(0);
}

std::size_t pageBytes() {
    return 4096;
}

void setReadable(void* page, bool isReadable) {
    DWORD before = 0;
    VirtualProtect(page, pageBytes(), isReadable ? PAGE_READWRITE : PAGE_NOACCESS, &before);
}

Module::Module(const std::string& path) : handle_(LoadLibraryA(path.c_str())) {
    if (handle_ == nullptr) {
        throw InputError(fmt::format("{}: Windows error {}", path, GetLastError()));
    }
}

void* Module::find(const std::string& name) const {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name.c_str()));
}

#else

std::filesystem::path ownExecutable() {
    std::error_code unknown;
    return std::filesystem::read_symlink("/proc/self/exe", unknown);
}

void becomeExecutable(std::vector<std::string> words) {
    const std::vector<char*> line = commandLineOf(words, "");
    execv(line[0], line.data());
    failToStart(words.front(), errno);
}

std::string runExecutable(std::vector<std::string> words) {
    const std::vector<char*> line = commandLineOf(words, "");
    pid_t child = 0;
    if (const int error = posix_spawnp(&child, line[0], nullptr, nullptr, line.data(), environ)) {
        failToStart(words.front(), error);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFSIGNALED(status)
               ? fmt::format("crashed ({})", strsignal(WTERMSIG(status)))
               : fmt::format("ended the program with status {}", WEXITSTATUS(status));
}

void detachFromUser() {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    [[maybe_unused]] const std::FILE* const nothing = std::freopen("/dev/null", "r", stdin);
    const rlimit noCore{0, 0};
    setrlimit(RLIMIT_CORE, &noCore);
}

void endAtOnce() {
    std::_Exit(0);
}

std::size_t pageBytes() {
    return static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

void setReadable(void* page, bool isReadable) {
    mprotect(page, pageBytes(), isReadable ? PROT_READ | PROT_WRITE : PROT_NONE);
}

Module::Module(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) {
        throw InputError(dlerror());
    }
}

void* Module::find(const std::string& name) const {
    return dlsym(handle_ != nullptr ? handle_ : RTLD_DEFAULT, name.c_str());
}

#endif

} // namespace GpuLab::Harness
