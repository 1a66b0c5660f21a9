// From a table's cells to numbers, under conventions that the file itself settles.
#pragma once

#include <charconv>
#include <cstdint>
#include <functional>

#include <gpulab/files/table.h>

#include "../text.h"

namespace GpuLab::Files {

/// Trimmed tidy text. Between semicolons or tabs, "1 234" loses its space too.
std::string tidyCell(std::string_view cell, char separator);

/// Reads the plain number at `at`, and returns its end, or nullptr for anything else. `mark` is the
/// decimal mark, or a digit to allow none. A line end must follow before `limit`.
inline const char* readPlainNumber(const char* at, const char* limit, char mark, double& value) {
    static constexpr double powersOfTen[]{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                          1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const bool negative = *at == '-';
    const char* next = at + (negative ? 1 : 0);
    std::uint64_t whole = 0;
    const auto takeDigits = [&] {
        const char* first = next;
        for (; isDigit(*next); ++next) {
            whole = 10 * whole + static_cast<unsigned>(*next - '0');
        }
        return next - first;
    };
    std::ptrdiff_t digits = takeDigits();
    std::ptrdiff_t decimals = 0;
    if (*next == mark) {
        ++next;
        decimals = takeDigits();
        digits += decimals;
    }
    if (digits == 0) {
        return nullptr;
    }
    // Up to 15 digits, both numbers are exact in a double, so their quotient is rounded correctly.
    if (digits <= 15 && (*next | 0x20) != 'e') {
        const double size = static_cast<double>(static_cast<std::int64_t>(whole)) / powersOfTen[decimals];
        value = negative ? -size : size;
        return next;
    }
    const auto [end, error] = std::from_chars(at, limit, value);
    return error == std::errc{} && (mark == '.' || end == next) && end >= next ? end : nullptr;
}

class CellValues {
public:
    /// Calls visit(cell, isSelected) for the cells of the rows around the one being read, until it
    /// returns false.
    using Visitor = std::function<bool(std::string_view, bool)>;
    using Neighbours = std::function<void(const Visitor&)>;

    struct Reading {
        double value = 0; ///< NaN for a missing cell.
        bool isDate = false;
        std::string fault{}; ///< Or else what is wrong, to follow "column 2 holds ...".
    };

    CellValues(const TableOptions& options, char separator, Neighbours neighbours);

    /// For readPlainNumber.
    char plainMark() const { return plainMark_; }
    Reading read(std::string_view cell);
    /// The same, and faster, in a column of dates.
    Reading readAsDate(std::string_view cell);
    /// What the file settled.
    std::vector<std::string> notes() const;

private:
    Reading readNumber(const std::string& text);
    void setMark(DecimalMark mark);
    DecimalMark markOfNeighbours() const;
    DateOrder orderOfNeighbours() const;

    TableOptions given_;
    char separator_;
    Neighbours neighbours_;
    DecimalMark mark_ = DecimalMark::Detect;
    char plainMark_ = '0';
    DateOrder order_;
    std::string groupedExample_;
    std::string buffer_;
};

} // namespace GpuLab::Files
