#include "findings.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <utility>
#include <vector>

#include <backtrace.h>

#include "block.h"

namespace GpuLab::Emulator {
namespace {

struct Frame {
    std::string file;
    int line;
};
using Frames = std::vector<Frame>; // The innermost first, inlined calls too.

void ignoreError(void*, const char*, int) {}

backtrace_state* debugInformation() {
    static backtrace_state* const state = backtrace_create_state(nullptr, 1, ignoreError, nullptr);
    return state;
}

int addFrame(void* frames, std::uintptr_t, const char* file, int line, const char*) {
    if (file != nullptr) {
        static_cast<Frames*>(frames)->push_back({file, line});
    }
    return 0;
}

Frames runningFrames() {
    Frames frames;
    backtrace_full(debugInformation(), 0, addFrame, ignoreError, &frames);
    return frames;
}

bool isIn(const Frame& frame, const char* folder) {
    return frame.file.find(folder) != std::string::npos;
}

// The last two are glibc's, where it has debugging information.
constexpr std::array libraryFolders{"/emulator/include/", "/emulator/runtime/", "/usr/include/",
                                    "/usr/lib/",          "/sysdeps/",          "/csu/"};

std::string firstOwnLine(const Frames& frames) {
    for (const Frame& frame : frames) {
        if (std::ranges::none_of(libraryFolders,
                                 [&](const char* each) { return isIn(frame, each); })) {
            return std::filesystem::path(frame.file).filename().string() + ":" +
                   std::to_string(frame.line);
        }
    }
    return "";
}

Control::Listener& currentListener() {
    static auto& listener = *new Control::Listener; // Users' destructors may still call CUDA.
    return listener;
}

std::string tell(Finding finding, const std::string& line, const std::string& message) {
    const std::string whole = line.empty() ? message : line + ": " + message;
    Thread* const thread = std::exchange(running, nullptr); // The listener is host code.
    if (currentListener()) {
        currentListener()(finding, whole);
    }
    running = thread;
    return whole;
}

[[noreturn]] void printAndAbort(const std::string& message) {
    std::fprintf(stderr, "%s\n", message.c_str());
    std::abort();
}

} // namespace

std::string lineOf(Site site) {
    Frames frames;
    backtrace_pcinfo(debugInformation(), reinterpret_cast<std::uintptr_t>(site) - 1, addFrame,
                     ignoreError, &frames);
    return firstOwnLine(frames);
}

bool isSameLine(Site first, Site second) {
    static auto& known = *new std::map<std::pair<Site, Site>, bool>;
    const auto [place, isNew] = known.try_emplace({first, second});
    if (isNew) {
        place->second = lineOf(first) == lineOf(second);
    }
    return place->second;
}

bool isWithinThrust() {
    return std::ranges::any_of(runningFrames(),
                               [](const Frame& frame) { return isIn(frame, "/include/thrust/"); });
}

void setListener(Control::Listener listener) {
    currentListener() = std::move(listener);
}

void stop(Finding finding, const std::string& message) {
    printAndAbort(tell(finding, firstOwnLine(runningFrames()), message));
}

void stopAt(Site site, const std::string& message) {
    const std::string line = lineOf(site);
    printAndAbort(
        tell(Finding::Fault, line.empty() ? firstOwnLine(runningFrames()) : line, message));
}

cudaError_t refuse(cudaError_t error, const std::string& message) {
    tell(Finding::Refusal, firstOwnLine(runningFrames()), message);
    return lastError() = error;
}

cudaError_t& lastError() {
    thread_local cudaError_t error = cudaSuccess;
    return error;
}

} // namespace GpuLab::Emulator
