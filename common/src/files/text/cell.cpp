#include "cell.h"

#include <array>
#include <charconv>

#include <gpulab/files/printable.h>

namespace GpuLab::Files {
namespace {

// Moves the leading digits of `text` to `plain`, and returns their number.
std::size_t takeDigits(std::string_view& text, std::string& plain) {
    const auto count =
        static_cast<std::size_t>(std::ranges::find_if_not(text, isDigit) - text.begin());
    plain.append(text.substr(0, count));
    text.remove_prefix(count);
    return count;
}

bool takeSign(std::string_view& text, std::string& plain) {
    if (text.starts_with('-')) {
        plain.push_back('-');
    }
    const bool isSigned = text.starts_with('-') || text.starts_with('+');
    text.remove_prefix(isSigned ? 1 : 0);
    return isSigned;
}

// Takes the groups of three digits that follow the first digits of a number.
bool takeGroups(std::string_view& text, std::string_view otherMark, bool maySpace,
                std::string& plain) {
    // An apostrophe, a no-break space and a narrow one.
    const std::array<std::string_view, 5> marks{otherMark, "'", "\xC2\xA0", "\xE2\x80\xAF",
                                                maySpace ? " " : "'"};
    const auto mark = std::ranges::find_if(marks, [&](auto one) { return text.starts_with(one); });
    while (mark != marks.end() && text.starts_with(*mark)) {
        text.remove_prefix(mark->size());
        if (takeDigits(text, plain) != 3) {
            return false;
        }
    }
    return true;
}

} // namespace

std::string_view trim(std::string_view text) {
    while (text.starts_with(' ') || text.starts_with('\t')) {
        text.remove_prefix(1);
    }
    while (text.ends_with(' ') || text.ends_with('\t')) {
        text.remove_suffix(1);
    }
    return text;
}

std::string printable(std::string_view text, std::string_view kept) {
    std::string shown;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        // U+0080 to U+009F, of which one starts a terminal's commands as ESC [ does.
        const bool isWide = byte == 0xC2 && at + 1 < text.size() && (text[at + 1] & 0xE0) == 0x80;
        const bool isControl = isWide || byte < ' ' || byte == 0x7F;
        shown += isControl && kept.find(text[at]) == std::string_view::npos ? ' ' : text[at];
        at += isWide ? 1 : 0;
    }
    return shown;
}

std::string quote(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 40);
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) {
        --length;
    }
    return "\"" + printable(text.substr(0, length)) + (length < text.size() ? "...\"" : "\"");
}

std::string unescape(std::string_view cell) {
    std::string text;
    for (std::size_t i = 0; i < cell.size(); ++i) {
        const bool isEscape = cell.substr(i, 2) == R"(\")" && cell.substr(i + 2, 1) != "\"";
        text.append(cell[i] != '\0' && !isEscape ? 1 : 0, cell[i]);
        i += cell.substr(i, 2) == "\"\"" ? 1 : 0;
    }
    return text;
}

bool startsErrorWithCause(std::string_view text) {
    return text.size() > 5 && text.starts_with("#N/A ") && text[5] >= 'A' && text[5] <= 'Z';
}

bool isSheetError(std::string_view cell) {
    if (!cell.starts_with('#') || cell.size() < 3) {
        return cell.size() == 7 && cell.starts_with("Err:5"); // LibreOffice's.
    }
    // In any language they are in capitals, and all but these end in ! or ?.
    constexpr std::array unmarked{"#N/A", "#NV",     "#N/D",     "#N/B",      "#I/T",
                                  "#YOK", "#SAKNAS", "#PUUTTUU", "#HIÁNYZIK", "#Н/Д"};
    const bool isInCapitals =
        std::ranges::none_of(cell, [](char c) { return c == ' ' || (c >= 'a' && c <= 'z'); });
    return (isInCapitals && (cell.back() == '!' || cell.back() == '?')) || isMadeOf(cell, "#") ||
           std::ranges::count(unmarked, cell) > 0 || startsErrorWithCause(cell);
}

bool isMissing(std::string_view cell) {
    constexpr std::array<std::string_view, 10> words{"na",   "nan",  "n/a",  "nat",  "\\n",
                                                     "#n/a", "<na>", "-nan", "null", "none"};
    return cell.empty() || isSheetError(cell) ||
           (cell.size() <= 4 && !isDigit(cell.back()) &&
            std::ranges::any_of(words, [&](auto word) { return isWord(cell, word); }));
}

bool startsLikeValue(std::string_view cell) {
    const std::size_t first =
        cell.find_first_not_of("\"'+-.,;([<>=~$ \t\xC2\xA3\xA5\xE2\x82\xAC\x80\x93");
    return first != nowhere && isDigit(cell[first]);
}

bool holdsNumber(std::string_view cell) {
    for (std::size_t begin = 0, end = 0; begin < cell.size(); begin = end + 1) {
        end = std::min(cell.find(' ', begin), cell.size());
        if (isNumber(cell.substr(begin, end - begin))) {
            return true;
        }
    }
    return false;
}

bool toPlainNumber(std::string_view cell, DecimalMark mark, char separator, std::string& plain) {
    const bool comma = mark == DecimalMark::Comma;
    plain.clear();
    takeSign(cell, plain);
    if (isWord(cell, "inf") || isWord(cell, "infinity")) {
        plain += "inf";
        return true;
    }
    const bool leadingZero = cell.starts_with('0');
    std::size_t digits = takeDigits(cell, plain);
    if (digits >= 1 && digits <= 3 && !leadingZero &&
        !takeGroups(cell, comma ? "." : ",", separator == ';' || separator == '\t', plain)) {
        return false;
    }
    const bool hasMark = cell.starts_with(comma ? ',' : '.');
    if (hasMark) {
        cell.remove_prefix(1);
        plain.push_back('.');
        digits += takeDigits(cell, plain);
    }
    if (const bool isD = isWord(cell.substr(0, 1), "d"); isD || isWord(cell.substr(0, 1), "e")) {
        cell.remove_prefix(1);
        plain.push_back('e');
        const bool isSigned = takeSign(cell, plain);
        if (takeDigits(cell, plain) == 0 || (isD && !isSigned && !hasMark)) { // "2d6" is a word.
            return false;
        }
    }
    return digits > 0 && cell.empty();
}

bool isNumber(std::string_view cell, char separator) {
    std::string plain;
    return toPlainNumber(cell, DecimalMark::Point, separator, plain) ||
           (toPlainNumber(cell, DecimalMark::Comma, separator, plain) && !cell.ends_with(','));
}

std::uint64_t leadingInteger(std::string_view text) {
    std::uint64_t value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

std::optional<std::int64_t> integerId(std::string_view text) {
    const std::size_t sign = text.starts_with('-') ? 1 : 0;
    if (text.size() == sign || !isDigit(text[sign]) ||
        (text[sign] == '0' && text.size() > sign + 1 && isDigit(text[sign + 1]))) {
        return std::nullopt;
    }
    const char* const end = text.data() + text.size();
    std::int64_t value = 0;
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc{} || stop == end) {
        return error == std::errc{} ? std::optional(value) : std::nullopt;
    }
    // A float, as NumPy, R and Excel write one. 12e3 may well be a name in hexadecimal.
    double real = 0;
    const bool isFloat =
        (*stop == '.' || (stop + 1 < end && stop[1] == '+')) && readUsualNumber(text, '.', real);
    return isFloat && real == std::floor(real) ? std::optional(static_cast<std::int64_t>(real))
                                               : std::nullopt;
}

DecimalMark markShownBy(std::string_view cell, char separator) {
    std::string plain;
    const bool point = toPlainNumber(cell, DecimalMark::Point, separator, plain);
    const bool comma = toPlainNumber(cell, DecimalMark::Comma, separator, plain);
    return point == comma ? DecimalMark::Detect : point ? DecimalMark::Point : DecimalMark::Comma;
}

} // namespace GpuLab::Files
