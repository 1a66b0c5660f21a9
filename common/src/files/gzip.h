// Unpacks .gz. zlib's own gzread would drop whatever follows the packed data, without a word.
#pragma once

#include <gpulab/files/file.h>

namespace GpuLab::Files {

inline constexpr std::string_view gzipMagic = "\x1F\x8B";

/// The bytes that `packed` stands for, whose gzipMagic has been read. It may have several parts, as
/// `cat` joins them. Reading throws InputError if it is cut short, damaged or followed by more.
ByteSource unpackGzip(ByteSource packed, const std::string& name);

} // namespace GpuLab::Files
