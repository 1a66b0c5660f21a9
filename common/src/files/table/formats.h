// The two kinds of Table. `start` is the bytes that have been read from the file already.
#pragma once

#include <gpulab/files/file.h>
#include <gpulab/files/table.h>

namespace GpuLab::Files {

inline constexpr std::size_t batchRows = std::size_t{1} << 16;

/// Enough to tell the kind by. Throws InputError if the file is empty.
std::string readStart(InputFile& file);

std::unique_ptr<Table> openTextTable(InputFile file, std::string start,
                                     const TableOptions& options);
std::unique_ptr<Table> openNpyTable(InputFile file, std::string start);

} // namespace GpuLab::Files
