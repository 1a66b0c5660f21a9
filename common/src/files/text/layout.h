// Step 3d: the one decision about a file's separator, its header and its first row of data.
#pragma once

#include <gpulab/files/table.h>

#include "shape.h"

namespace GpuLab::Files {

/// Where a format's rows are, and how they are split.
struct Plan {
    Dialect dialect;
    std::uint64_t headerLine = 1; ///< Above it are titles.
    std::uint64_t dataLine = 1;
    std::vector<std::string_view> header{}; ///< Skipped if it comes again, as in joined files.
    bool keepsBlankRows = false;
    bool isOneRow = false; ///< It is then read in pieces, and may have any length.

    bool hasHeader() const { return headerLine < dataLine; }
};

struct Layout : Plan {
    Sample sample;
    std::span<const SampleRow> above;   ///< The sample's rows before the data.
    std::vector<const SampleRow*> data; ///< Its rows of data.
    std::vector<TableColumn> columns;
    bool isNamedByComment = false;
    std::size_t usedWidth = 0;  ///< Up to the last column that holds anything.
    std::size_t valueWidth = 0; ///< Up to the last column of values.
    std::string note;           ///< What was judged, unless it is plain.
    std::uint64_t noteLine = 0;
};

/// Whether a row is the header again, as in joined files, perhaps with more names or fewer.
bool repeatsHeader(const Row& row, std::span<const std::string_view> header);

/// Sets the lines, the widths and the columns' names from the layout's sample. Returns the row that
/// gave the names, if any did.
const SampleRow* findHeader(Layout& layout, std::optional<std::size_t> givenLine, Purpose purpose);

/// `text` is the file's opening, and must outlive the result.
Layout findLayout(std::string_view text, const std::string& name, const TextOptions& options,
                  Purpose purpose);

} // namespace GpuLab::Files
