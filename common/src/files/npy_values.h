// The data after a .npy header. Each call throws InputError, naming `name`, for a type that is not
// read.
#pragma once

#include <gpulab/files/array.h>
#include <gpulab/files/file.h>

#include "npy_header.h"

namespace GpuLab::Files {

std::size_t npyElementBytes(const NpyHeader& header, const std::string& name);

/// Throws InputError unless the shape takes exactly `dataBytes`.
void checkNpySize(const NpyHeader& header, std::uint64_t dataBytes, const std::string& name);

Values decodeNpyValues(const NpyHeader& header, std::string_view data, const std::string& name);

/// `start` is the bytes that have been read already. Those of a large regular file go straight to
/// their place, so that the array is never in memory twice.
Array readNpy(InputFile& file, std::string start);

} // namespace GpuLab::Files
