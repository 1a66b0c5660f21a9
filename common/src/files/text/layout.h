// Step 3b: the one decision about a file's separator, its header and its first row of data.
#pragma once

#include <gpulab/files/table.h>

#include "sample.h"

namespace GpuLab::Files {

struct Layout {
    Sample sample;
    std::size_t firstRow = 0;     ///< Of data, among the sample's.
    std::uint64_t headerLine = 1; ///< Above it are titles.
    std::uint64_t dataLine = 1;
    std::vector<std::string_view> header{}; ///< As its row has it; empty if there is none.
    std::vector<TableColumn> columns{};
    bool isNamedByComment = false;
    std::size_t usedWidth = 0;  ///< Up to the last column that holds anything.
    std::size_t valueWidth = 0; ///< Up to the last column of values.
    std::string note{};         ///< What was judged, unless it is plain.

    const Dialect& dialect() const { return sample.dialect; }
    /// The sample's rows from the first of data on, comments and blank ones among them.
    std::span<const SampleRow> rows() const { return std::span(sample.rows).subspan(firstRow); }
    /// The same without those.
    std::vector<const SampleRow*> dataRows() const;
};

/// Whether a row is the header again, as in joined files, perhaps with more names or fewer.
bool repeatsHeader(const Row& row, std::span<const std::string_view> header);

/// `text` is the file's opening, and must outlive the result.
Layout findLayout(std::string_view text, const std::string& name, const TextOptions& options,
                  Purpose purpose);

} // namespace GpuLab::Files
