// A list of numbers: a .npy vector, or text with one column or one row. docs/files.md has the
// rules. Calls throw InputError, with the file and the line, for what is broken or ambiguous.
#pragma once

#include <gpulab/files/array.h>
#include <gpulab/files/file.h>
#include <gpulab/files/reading.h>

namespace GpuLab::Files {

struct NumberList {
    /// Never complex. From text: int64 if all are integers, uint64 if they need it, or else double.
    Values values{};
    std::uint64_t dropped = 0; ///< Missing cells.
    std::uint64_t firstDroppedLine = 0;
    Account account{};
};

NumberList readNumberList(InputFile file, const TextOptions& options = {});

/// The same in memory that does not grow with the file: the values go to take(), a piece at a time
/// and in the file's order. Each piece has its own type. A .npy array may have any shape and type.
NumberList scanNumberList(InputFile file, const TextOptions& options,
                          const std::function<void(Values&)>& take);

/// .npy if the path ends so. Otherwise a value a line, in the fewest digits that read back the
/// same.
void writeNumberList(const std::string& path, Values values);

} // namespace GpuLab::Files
