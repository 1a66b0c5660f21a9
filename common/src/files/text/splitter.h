// Step 2: from lines to rows of cells. Every format and every command splits here.
#pragma once

#include <bit>
#include <vector>

#include "cell.h"
#include "text.h"

namespace GpuLab::Files {

/// As a separator: any run of spaces and tabs.
inline constexpr char blanks = ' ';
/// As a separator: each line is one cell.
inline constexpr char noSeparator = '\n';

struct Dialect {
    char separator = blanks;
    bool hasComments = true;
    bool hasBrackets = false; ///< Those of a printed list, around its lines.
    bool hasQuotes = true;
    std::size_t width = 0; ///< The cells of a full row, once that is known.
};

struct Row {
    enum class Kind { Cells, Blank, Comment };
    /// Open: the text ends inside quotes. Stray: a quote's match is on a later line, and not at a
    /// cell's end. Either way the row is just its first line.
    enum class Quotes { Closed, Open, Stray };

    /// At least one; trimmed, and without their quotes. Of a comment, what follows its mark.
    std::vector<std::string_view> cells;
    std::string_view text;  ///< Without its line end.
    std::uint32_t line = 0; ///< Within the text that is being split, from 0.
    std::uint32_t lineCount = 1;
    Kind kind = Kind::Cells;
    Quotes quotes = Quotes::Closed;
    bool isCut = false; ///< A comment was taken from the end of a cell of words.

    /// Empty past the row's end.
    std::string_view cellAt(std::size_t column) const {
        return column < cells.size() ? cells[column] : "";
    }
    /// The cells up to the last that is not empty.
    std::size_t usedWidth() const;
    bool isQuoted(std::string_view cell) const {
        return cell.data() > text.data() && *(cell.data() - 1) == '"';
    }
};

class Splitter {
public:
    /// `text` is a Block's.
    Splitter(std::string_view text, Dialect dialect)
        : at_(text.data()), end_(at_ + text.size()), dialect_(dialect) {
        row_.lineCount = 0;
    }

    const Row& row() const { return row_; }

    /// Moves to the next row, if there is one.
    bool next() {
        row_.line += row_.lineCount;
        row_.lineCount = 0;
        if (at_ == end_) {
            return false;
        }
        row_.lineCount = 1;
        row_.kind = Row::Kind::Cells;
        row_.quotes = Row::Quotes::Closed;
        row_.isCut = false;
        row_.cells.clear();
        const char separator = dialect_.separator;
        const char first = *at_;
        bool isPlain =
            isDigit(first) || first == '-' || (first >= 'A' && first != '[' && first != '`');
        const char* at = isPlain ? at_ : openRow();
        for (;; ++at) {
            const char* const stop = findStop(at, separator);
            if (stop != at && (*stop == separator || isLineEnd(*stop))) {
                row_.cells.emplace_back(at, static_cast<std::size_t>(stop - at));
                at = stop;
            } else {
                at = takeCell(at);
                isPlain = false;
            }
            if (isLineEnd(*at)) {
                break;
            }
        }
        row_.text = {at_, static_cast<std::size_t>(at - at_)};
        at_ = at + (*at == '\r' && at + 1 != end_ && at[1] == '\n' ? 2 : 1);
        if (!isPlain || !isDigit(*(at - 1))) {
            closeRow();
        }
        return true;
    }

private:
    // The first separator, or character below ')': a blank, a line end, a quote, a comment's mark
    // or a bracket. It looks at eight bytes at a time: a byte below n borrows when n is taken away.
    static const char* findStop(const char* at, char separator) {
        constexpr std::uint64_t ones = 0x0101010101010101;
        for (;; at += 8) {
            std::uint64_t word = 0;
            std::memcpy(&word, at, sizeof(word));
            const std::uint64_t other = word ^ (ones * static_cast<unsigned char>(separator));
            const std::uint64_t stops =
                (((word - ones * ')') & ~word) | ((other - ones) & ~other)) & (ones << 7);
            if (stops != 0) {
                return at + std::countr_zero(stops) / 8;
            }
        }
    }

    bool isBlank(char character) const {
        return character == ' ' || (character == '\t' && dialect_.separator != '\t');
    }
    bool endsCell(char character) const {
        return isLineEnd(character) || character == dialect_.separator ||
               (dialect_.separator == blanks && character == '\t');
    }
    const char* skipBlanks(const char* at) const;

    const char* closeOfEscaped(const char* at) const;

    // The first three return where they stop.
    const char* openRow();
    const char* takeCell(const char* at);
    const char* takeQuoted(const char* at);
    void closeRow();
    void dropComment();
    void dropBrackets();

    const char* at_;
    const char* end_;
    Dialect dialect_;
    Row row_;
    bool hasHash_ = false;
};

} // namespace GpuLab::Files
