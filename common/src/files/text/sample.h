// Step 3a: a file's first rows, under the separator that makes most sense of them.
#pragma once

#include <span>

#include "splitter.h"

namespace GpuLab::Files {

/// What the command can use. It decides only what the text itself leaves open.
enum class Purpose { List, Matrix, Table, Graph };

/// A Value is a number or a date under any convention, or true or false.
enum class CellKind : unsigned char { Missing, Value, Word };

/// Its line is the file's, from 1.
struct SampleRow : Row {
    std::vector<CellKind> kinds{};

    std::size_t count(CellKind wanted) const {
        return static_cast<std::size_t>(std::ranges::count(kinds, wanted));
    }
    std::size_t filledCount() const {
        return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
    }
    bool isFiller() const { return kind != Kind::Cells; }
};

struct Sample {
    static constexpr std::size_t maxRows = 1000;

    Dialect dialect;
    std::size_t width = 1; ///< The cells of a usual row, empty ones at its end included.
    std::vector<SampleRow> rows{};

    /// From that row on, the column has words and nothing like a number.
    bool isText(std::size_t column, std::size_t firstRow) const;
};

/// From the header's line on, if the options give that.
Sample takeSample(std::string_view text, const TextOptions& options, Purpose purpose);

/// The columns that a header names as an edge's two ends, such as source and target.
std::optional<std::pair<std::size_t, std::size_t>>
namedEnds(std::span<const std::string_view> cells);

} // namespace GpuLab::Files
