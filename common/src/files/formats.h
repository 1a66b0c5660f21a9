// The views that are built on one another.
#pragma once

#include <gpulab/files/number_list.h>
#include <gpulab/files/table.h>

#include "text/reader.h"

namespace GpuLab::Files {

inline constexpr const char* roundingNote =
    "integers past 2^53 are rounded to 16 digits, which blurs their differences; subtract a "
    "common offset first";

std::unique_ptr<Table> openTextTable(std::unique_ptr<Reader> reader);
std::unique_ptr<Table> openNpyTable(InputFile file);
/// Leaves the account with the reader.
NumberList readTextList(Reader& reader);

} // namespace GpuLab::Files
