// An array from a .npy file, or a matrix from a text table. docs/files.md has the rules.
#pragma once

#include <gpulab/files/array.h>
#include <gpulab/files/file.h>
#include <gpulab/files/reading.h>

namespace GpuLab::Files {

struct ArrayFile {
    Array array; ///< From text, it has two axes.
    bool isText = false;
    Account account{};
};

/// Throws InputError, with the file and the line, for what is broken or ambiguous, and for a
/// missing cell. With `hasRowNames`, a table's first column is left out.
ArrayFile readArrayFile(InputFile file, const TextOptions& options = {}, bool hasRowNames = false);

} // namespace GpuLab::Files
