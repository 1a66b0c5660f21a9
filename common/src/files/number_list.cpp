#include <gpulab/files/number_list.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <iterator>

#include <fmt/compile.h>
#include <fmt/ranges.h>

#include <gpulab/error.h>
#include <gpulab/files/file.h>
#include <gpulab/files/npy.h>

#include "cell.h"
#include "list_layout.h"

namespace GpuLab::Files {
namespace {

// The first cell that reads in only one way settles it. Otherwise "1.234" has a decimal point,
// unless semicolons suggest a country where it is a thousand and more.
DecimalMark detectMark(const ListLayout& layout, const std::string& name) {
    DecimalMark mark = DecimalMark::Detect;
    std::optional<Line> doubtful;
    layout.forEachCell([&](std::string_view cell, std::size_t line) {
        if (cell.find(',') == std::string_view::npos && cell.find('.') == std::string_view::npos) {
            return true;
        }
        mark = markShownBy(cell);
        if (!doubtful && (layout.hasSemicolons() || cell.find(',') != std::string_view::npos) &&
            isNumber(cell)) {
            doubtful = Line{cell, line};
        }
        return mark == DecimalMark::Detect;
    });
    if (mark == DecimalMark::Detect && doubtful) {
        refuseLine(name, doubtful->number,
                   quote(doubtful->text) +
                       " may have decimals or thousands; pass --decimal comma or --decimal point");
    }
    return mark == DecimalMark::Detect ? DecimalMark::Point : mark;
}

// A long integer among floats must not lose digits unnoticed.
void checkFloat(std::string_view number, double value, const Line& cell, const std::string& name) {
    if (number.size() <= 15 || number.find_first_of(".e") != std::string_view::npos) {
        return;
    }
    const std::string_view digits =
        number.substr(std::min(number.find_first_not_of("-0"), number.size() - 1));
    if (fmt::format("{:.0f}", std::abs(value)) != digits) {
        refuseLine(name, cell.number,
                   quote(cell.text) + " would be rounded, since the list does not fit 64-bit "
                                      "integers; write it with \".0\" to allow that");
    }
}

// False if a number does not fit the integer type T.
template <class T>
bool readAs(const ListLayout& layout, DecimalMark mark, const std::string& name, NumberList& list) {
    std::vector<T> values;
    std::string buffer;
    list.dropped = 0;
    const bool fits = layout.forEachCell([&](std::string_view cell, std::size_t line) {
        if (isMissing(cell)) {
            ++list.dropped;
            return true;
        }
        const std::optional<std::string_view> number = plainNumber(cell, mark, buffer);
        if (!number) {
            const char* used = mark == DecimalMark::Comma ? "comma" : "point";
            refuseLine(
                name, line,
                quote(cell) + " is not a number" +
                    (isNumber(cell) ? fmt::format(" in a list with a decimal {}", used) : ""));
        }
        T value{};
        const char* end = number->data() + number->size();
        const auto parsed = std::from_chars(number->data(), end, value);
        const bool whole = parsed.ec == std::errc{} && parsed.ptr == end;
        if constexpr (std::is_floating_point_v<T>) {
            if (!whole) {
                refuseLine(name, line, quote(cell) + " is outside the range of a 64-bit float");
            }
            checkFloat(*number, value, {cell, line}, name);
        }
        values.push_back(value);
        return whole;
    });
    if (fits) {
        list.values = std::move(values);
    }
    return fits;
}

// Integers alone are never turned into floats, whose sums would round.
void requireAFloat(const ListLayout& layout, DecimalMark mark, const std::string& name) {
    std::string buffer;
    Line longest;
    const bool allIntegers = layout.forEachCell([&](std::string_view cell, std::size_t line) {
        if (cell.size() > longest.text.size()) {
            longest = {cell, line};
        }
        const std::optional<std::string_view> number = plainNumber(cell, mark, buffer);
        // Only a float can hold the sign of "-0".
        return isMissing(cell) || (number && *number != "-0" &&
                                   number->find_first_of(".ei") == std::string_view::npos);
    });
    if (allIntegers) {
        refuseLine(name, longest.number,
                   "no 64-bit integer type holds " + quote(longest.text) +
                       " and the other values; write it with \".0\" to read them as floats");
    }
}

NumberList fromText(std::string_view bytes, const std::string& name, DecimalMark given) {
    const std::string text = decodeText(bytes, name);
    const ListLayout layout(text, name, given);
    const DecimalMark mark = given == DecimalMark::Detect ? detectMark(layout, name) : given;
    NumberList list;
    if (!readAs<std::int64_t>(layout, mark, name, list) &&
        !readAs<std::uint64_t>(layout, mark, name, list)) {
        requireAFloat(layout, mark, name);
        readAs<double>(layout, mark, name, list);
    }
    if (const std::optional<Line>& header = layout.header()) {
        const std::size_t above = header->number - 1;
        list.notes.push_back(
            fmt::format("{}:{}: took {} as the header{}", name, header->number, quote(header->text),
                        above > 0 ? fmt::format(", and skipped the {} line(s) above", above) : ""));
    }
    if (mark == DecimalMark::Comma && given == DecimalMark::Detect) {
        list.notes.push_back(name + ": took the decimal mark to be a comma");
    }
    if (list.dropped > 0) {
        list.notes.push_back(fmt::format("{}: dropped {} empty or NA cell(s)", name, list.dropped));
    }
    return list;
}

NumberList fromNpy(std::string_view bytes, const std::string& name) {
    Array array = parseNpy(bytes, name);
    if (std::ranges::count_if(array.shape, [](std::size_t size) { return size != 1; }) > 1) {
        throw InputError(fmt::format("{}: the array has shape ({}); save one row or one column, or "
                                     "flatten it with .ravel()",
                                     name, fmt::join(array.shape, ", ")));
    }
    if (std::visit([]<class T>(const std::vector<T>&) { return isComplex<T>; }, array.values)) {
        throw InputError(name + ": the array is complex; save its real or imaginary part");
    }
    return {std::move(array.values), 0, {}};
}

template <class T>
std::string formatLines(const std::vector<T>& values) {
    if constexpr (isComplex<T>) {
        throw InputError("complex numbers are only written as .npy");
    } else {
        fmt::memory_buffer text;
        for (const T value : values) {
            fmt::format_to(fmt::appender(text), FMT_COMPILE("{}\n"), value);
        }
        return fmt::to_string(text);
    }
}

} // namespace

NumberList parseNumberList(std::string_view bytes, const std::string& name, DecimalMark mark) {
    // An empty file is an empty list, but an empty .npy file is one that was cut short.
    const bool lostNpy = bytes.empty() && name.ends_with(".npy");
    return isNpy(bytes) || lostNpy ? fromNpy(bytes, name) : fromText(bytes, name, mark);
}

void writeNumberList(const std::string& path, Values values) {
    std::string ending = path.substr(path.size() - std::min<std::size_t>(path.size(), 4));
    std::ranges::transform(ending, ending.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    if (ending == ".npy") {
        const std::size_t size =
            std::visit([](const auto& vector) { return vector.size(); }, values);
        writeFile(path, formatNpy({{size}, std::move(values)}));
    } else {
        writeFile(path, std::visit([](const auto& vector) { return formatLines(vector); }, values));
    }
}

} // namespace GpuLab::Files
