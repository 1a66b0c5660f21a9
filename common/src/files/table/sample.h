// A table's first rows, under the separator that makes most sense of them.
#pragma once

#include <optional>

#include "record.h"

namespace GpuLab::Files {

enum class CellKind { Missing, Value, Word };

/// A Value is a number or a date, under any convention.
CellKind kindOf(std::string_view cell, char separator);

struct SampleRow {
    Record record;
    std::size_t line = 0;
    std::vector<CellKind> kinds{};

    std::size_t count(CellKind kind) const;
    std::size_t filledCount() const;
    /// A comment or a blank row.
    bool isFiller() const { return record.isComment || record.usedWidth() == 0; }
};

struct Sample {
    static constexpr std::size_t maxRows = 1000;

    char separator = ',';
    std::size_t width = 0; ///< Of most rows that hold values; 0 if there is no such row.
    std::vector<SampleRow> rows{};
};

/// `lines` starts at line `firstLine` of its file.
Sample takeSample(std::string_view lines, std::size_t firstLine, std::optional<char> separator,
                  bool hasComments);

} // namespace GpuLab::Files
