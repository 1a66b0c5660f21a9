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
/// A device, a pipe or an open descriptor cannot wait, and is written first.
void writeFiles(const std::vector<Output>& outputs, const std::string& folder = "");

inline void writeFile(const std::string& path, std::string_view bytes) {
    writeFiles({{path, [=] { return bytes; }}});
}

/// With its parents. It may exist already.
void makeDirectory(const std::string& path);

} // namespace GpuLab::Files
