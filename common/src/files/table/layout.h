// Where a text table is in its file: its separator, its header and its first row.
#pragma once

#include <gpulab/files/table.h>

namespace GpuLab::Files {

struct Layout {
    char separator = ',';
    std::size_t width = 0;      ///< The cells of a usual row, empty ones at its end included.
    std::size_t leastWidth = 0; ///< A row may leave out only columns of text.
    std::vector<TableColumn> columns{};
    bool hasHeader = false;
    std::size_t dataOffset = 0;
    std::size_t dataLine = 1;
    std::vector<std::string> notes{};
};

/// From the file's first lines. Throws InputError, naming `name`, if they hold no table.
Layout findLayout(std::string_view lines, const std::string& name, const TableOptions& options);

} // namespace GpuLab::Files
