// Files out. Each call throws InputError with the path and the system's reason.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace GpuLab::Files {

/// `-`, or one of the system's names for it.
bool isStandardOutput(const std::string& path);

/// On a terminal, control characters show as spaces.
void writeStandardOutput(std::string_view bytes);

struct Output {
    std::string path;
    std::function<std::string_view()> bytes; ///< They need last only until the next is asked for.
};

/// Replaces all the files or none, also at Ctrl-C, and makes `folder` for them if it is named.
/// An output without a path is left out. A device, a pipe or an open descriptor cannot wait, and is
/// written first.
void writeFiles(const std::vector<Output>& outputs, const std::string& folder = "");

inline void writeFile(const std::string& path, std::string_view bytes) {
    writeFiles({{path, [=] { return bytes; }}});
}

/// An output whose bytes `make` returns.
template <class Make>
Output outputOf(std::string path, Make make) {
    return {std::move(path),
            [make, bytes = std::string()]() mutable -> std::string_view { return bytes = make(); }};
}

/// With its parents. It may exist already.
void makeDirectory(const std::string& path);

} // namespace GpuLab::Files
