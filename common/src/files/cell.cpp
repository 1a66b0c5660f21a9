#include "cell.h"

#include <algorithm>
#include <array>

#include "text.h"

namespace GpuLab::Files {
namespace {

bool equalsInAnyCase(std::string_view text, std::string_view lower) {
    return std::ranges::equal(text, lower, [](char a, char b) {
        return (a >= 'A' && a <= 'Z' ? a - 'A' + 'a' : a) == b;
    });
}

// Moves the leading digits of `text` to `buffer`, and returns their number.
std::size_t takeDigits(std::string_view& text, std::string& buffer) {
    const auto count =
        static_cast<std::size_t>(std::ranges::find_if_not(text, isDigit) - text.begin());
    buffer.append(text.substr(0, count));
    text.remove_prefix(count);
    return count;
}

void takeSign(std::string_view& text, std::string& buffer) {
    if (text.starts_with('-')) {
        buffer.push_back('-');
    }
    text.remove_prefix(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

// Takes the groups of three digits that follow the first digits of a number.
bool takeGroups(std::string_view& text, std::string_view otherMark, std::string& buffer) {
    // An apostrophe, a no-break space and a narrow one. A plain space parts two numbers.
    const std::array<std::string_view, 4> separators{otherMark, "'", "\xC2\xA0", "\xE2\x80\xAF"};
    for (const std::string_view separator : separators) {
        if (!text.starts_with(separator)) {
            continue;
        }
        while (text.starts_with(separator)) {
            text.remove_prefix(separator.size());
            if (takeDigits(text, buffer) != 3) {
                return false;
            }
        }
        break;
    }
    return true;
}

bool startsWithSheetError(std::string_view line) {
    constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
    line.remove_prefix(line.starts_with('"') ? 1 : 0);
    return std::ranges::any_of(errors, [&](const char* error) { return line.starts_with(error); });
}

} // namespace

bool startsLikeValue(std::string_view line) {
    const std::size_t first =
        line.find_first_not_of("\"'+-.,;(<>=~$ \t\xC2\xA3\xA5\xE2\x82\xAC\x80\x93");
    return startsWithSheetError(line) || (first != std::string_view::npos && isDigit(line[first]));
}

bool isComment(std::string_view line) {
    return (line.starts_with('#') && !startsWithSheetError(line)) || line.starts_with("//") ||
           line.starts_with('%') || line.starts_with("```");
}

std::string_view unquote(std::string_view cell) {
    cell = trim(cell);
    const bool quoted = cell.size() >= 2 && cell.front() == cell.back() &&
                        (cell.front() == '"' || cell.front() == '\'');
    return quoted ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

bool isMissing(std::string_view cell) {
    constexpr std::array<std::string_view, 10> words{"nat",  "\\n", "na",   "n/a",  "#n/a",
                                                     "<na>", "nan", "-nan", "null", "none"};
    return cell.empty() || (!isDigit(cell.back()) && std::ranges::any_of(words, [&](auto word) {
               return equalsInAnyCase(cell, word);
           }));
}

std::optional<std::string_view> plainNumber(std::string_view cell, DecimalMark mark,
                                            std::string& buffer) {
    const bool comma = mark == DecimalMark::Comma;
    buffer.clear();
    takeSign(cell, buffer);
    if (equalsInAnyCase(cell, "inf") || equalsInAnyCase(cell, "infinity")) {
        return buffer += "inf";
    }
    const bool leadingZero = cell.starts_with('0');
    std::size_t digits = takeDigits(cell, buffer);
    if (digits >= 1 && digits <= 3 && !leadingZero &&
        !takeGroups(cell, comma ? "." : ",", buffer)) {
        return std::nullopt;
    }
    if (cell.starts_with(comma ? ',' : '.')) {
        cell.remove_prefix(1);
        buffer.push_back('.');
        digits += takeDigits(cell, buffer);
    }
    if (cell.starts_with('e') || cell.starts_with('E')) {
        cell.remove_prefix(1);
        buffer.push_back('e');
        takeSign(cell, buffer);
        if (takeDigits(cell, buffer) == 0) {
            return std::nullopt;
        }
    }
    return digits > 0 && cell.empty() ? std::optional<std::string_view>(buffer) : std::nullopt;
}

DecimalMark markShownBy(std::string_view cell) {
    std::string buffer;
    const bool point = plainNumber(cell, DecimalMark::Point, buffer).has_value();
    const bool comma = plainNumber(cell, DecimalMark::Comma, buffer).has_value();
    if (point == comma) {
        return DecimalMark::Detect;
    }
    return point ? DecimalMark::Point : DecimalMark::Comma;
}

bool isNumber(std::string_view cell) {
    std::string buffer;
    return plainNumber(cell, DecimalMark::Point, buffer) ||
           plainNumber(cell, DecimalMark::Comma, buffer);
}

} // namespace GpuLab::Files
