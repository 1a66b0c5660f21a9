// One row of text, split into cells.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace GpuLab::Files {

/// As a separator: any run of spaces and tabs.
inline constexpr char blanks = ' ';

struct Dialect {
    char separator = ',';
    bool hasComments = true;
};

struct Record {
    enum class Quotes { Closed, Open, Stray };

    std::vector<std::string_view> cells; ///< Trimmed, and without their quotes.
    std::string_view text;               ///< With its line end.
    std::size_t lineCount = 1;           ///< A quoted cell may hold line ends.
    bool isComment = false;              ///< The cells are then of what follows the comment's mark.
    /// Open: the text ended inside quotes. Stray: the quote that ended a cell of several lines was
    /// not at a cell's end. Either way the record is just its first line.
    Quotes quotes = Quotes::Closed;

    /// The cells up to the last that is not empty.
    std::size_t usedWidth() const;
};

/// Splits the first record of `lines`, which is not empty and ends in a line end.
void splitRecord(std::string_view lines, Dialect dialect, Record& record);

/// The same, but a record that is not `width` wide loses a ` # comment` at its end, as does a last
/// cell.
void splitDataRecord(std::string_view lines, Dialect dialect, std::size_t width, Record& record);

} // namespace GpuLab::Files
