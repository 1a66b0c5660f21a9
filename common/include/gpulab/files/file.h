// Whole files in and out. Each call throws InputError with the path and the system's reason.
#pragma once

#include <string>
#include <string_view>

namespace GpuLab::Files {

/// `-` is standard input. Throws OutOfMemoryError, before reading, for a file larger than memory.
std::string readFile(const std::string& path);

/// The path as messages show it.
std::string displayName(const std::string& path);

/// Writes beside the file and renames, so that it is written whole or left as it was. A device or a
/// pipe is written directly, and `-` is standard output.
void writeFile(const std::string& path, std::string_view bytes);

void writeStandardOutput(std::string_view bytes);

/// With its parents. It may exist already.
void makeDirectory(const std::string& path);

} // namespace GpuLab::Files
