#include "cell_values.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include <fmt/format.h>

#include "../cell.h"
#include "../text.h"
#include "plain_number.h"

namespace GpuLab::Files {
namespace {

CellValues::Reading faultOf(std::string_view cell, const std::string& cause) {
    return {.fault = quote(tidyText(cell)) + ", which " + cause};
}

// "1/2/24", "2024-02-30" or "12:30".
bool resemblesDate(std::string_view text) {
    const std::size_t cut = text.find_first_of("/-:", 1);
    return cut != nowhere && isDigit(text.front()) && isDigit(text[cut - 1]) &&
           (text[cut] == ':' || text.find(text[cut], cut + 1) != nowhere);
}

} // namespace

std::string tidyCell(std::string_view cell, char separator) {
    std::string text(unquote(tidyText(cell)));
    const std::size_t space = text.find(' ');
    if (space <= 4 && (separator == ';' || separator == '\t')) {
        std::string grouped = text;
        std::ranges::replace(grouped, ' ', '\'');
        return isNumber(grouped) ? grouped : text;
    }
    return text;
}

CellValues::CellValues(const TableOptions& options, char separator, Neighbours neighbours)
    : given_(options), separator_(separator), neighbours_(std::move(neighbours)),
      mark_(options.mark), order_(options.dateOrder) {}

int CellValues::plainMark() const {
    return mark_ == DecimalMark::Point                        ? '.'
           : mark_ == DecimalMark::Comma && separator_ != ',' ? ','
                                                              : noMark;
}

// For a cell such as "1.234". Detect if the doubt remains.
DecimalMark CellValues::settleMark(std::string_view doubtful, std::size_t column) const {
    DecimalMark settled = DecimalMark::Detect;
    bool point = false;
    bool comma = false;
    bool bare = false;   // "950"
    bool padded = false; // "1.200"
    neighbours_([&](std::string_view cell, std::size_t place, bool isSelected) {
        const bool hasMark = cell.find_first_of(".,") != nowhere;
        const DecimalMark shown =
            hasMark ? markShownBy(tidyCell(cell, separator_)) : DecimalMark::Detect;
        point |= shown == DecimalMark::Point;
        comma |= shown == DecimalMark::Comma;
        bare |= place == column && !hasMark && cell.size() == 3 && isNumber(cell);
        padded |= place == column && hasMark && cell.ends_with('0');
        settled = isSelected ? shown : settled;
        return settled == DecimalMark::Detect;
    });
    if (settled != DecimalMark::Detect) {
        return settled;
    }
    // The other columns may hold lists or versions, so they can make the cell a thousand times
    // larger only in the way that is usual with this separator.
    const bool hasComma = doubtful.find(',') != nowhere;
    const bool usualIsComma = separator_ == ';';
    if (comma && !point) {
        return hasComma || usualIsComma ? DecimalMark::Comma : DecimalMark::Detect;
    }
    if (hasComma) {
        return point && !comma && !usualIsComma ? DecimalMark::Point : DecimalMark::Detect;
    }
    // No one format writes decimals as both "950" and "1.200".
    const bool mayBeThousands =
        (bare && padded && separator_ != ',') || (usualIsComma && point == comma);
    return mayBeThousands ? DecimalMark::Detect : DecimalMark::Point;
}

DateOrder CellValues::orderOfNeighbours() const {
    DateOrder order = DateOrder::Detect;
    neighbours_([&](std::string_view cell, std::size_t, bool isSelected) {
        order = isSelected ? readDate(cell).orderShown() : order;
        return order == DateOrder::Detect;
    });
    return order;
}

CellValues::Reading CellValues::readNumber(const std::string& text, std::size_t column) {
    const bool hasComma = text.find(',') != nowhere;
    const bool hasPoint = text.find('.') != nowhere;
    if (mark_ == DecimalMark::Detect && (hasComma || hasPoint)) {
        mark_ = markShownBy(text);
        mark_ = mark_ == DecimalMark::Detect ? settleMark(text, column) : mark_;
        if (mark_ == DecimalMark::Detect) {
            return faultOf(text, "may have decimals or thousands; pass --decimal comma or "
                                 "--decimal point");
        }
    }
    const bool usesComma = mark_ == DecimalMark::Comma;
    const std::optional<std::string_view> number = plainNumber(text, mark_, buffer_);
    if (!number) {
        return faultOf(text, fmt::format("is not a number in a table with a decimal {}",
                                         usesComma ? "comma" : "point"));
    }
    double value = 0;
    if (std::from_chars(number->data(), number->data() + number->size(), value).ec != std::errc{}) {
        return faultOf(text, "is outside the range of a 64-bit float");
    }
    if ((usesComma ? hasPoint : hasComma) && groupedExample_.empty()) {
        groupedExample_ = fmt::format("read {} as {}", quote(text), value);
    }
    return {value};
}

CellValues::Reading CellValues::readAsDate(std::string_view cell, const DateReadings& date) {
    if (date.dayFirst == date.monthFirst) {
        return {*date.dayFirst, true};
    }
    order_ = order_ == DateOrder::Detect ? date.orderShown() : order_;
    order_ = order_ == DateOrder::Detect ? orderOfNeighbours() : order_;
    if (order_ == DateOrder::Detect) {
        return faultOf(cell, "may have the day or the month first; pass --dates day-first or "
                             "--dates month-first");
    }
    if (const std::optional<double> days = date.under(order_)) {
        return {*days, true};
    }
    return faultOf(cell, fmt::format("is not a date in a table with the {} first",
                                     order_ == DateOrder::DayFirst ? "day" : "month"));
}

CellValues::Reading CellValues::read(std::string_view cell, std::size_t column) {
    if (isMissing(cell)) {
        return {std::numeric_limits<double>::quiet_NaN()};
    }
    const std::string text = tidyCell(cell, separator_);
    if (isMissing(text)) {
        return read("", column);
    }
    if ((mark_ != DecimalMark::Detect && plainNumber(text, mark_, buffer_)) || isNumber(text)) {
        return readNumber(text, column);
    }
    if (const DateReadings date = readDate(text); date.any()) {
        return readAsDate(text, date);
    }
    return faultOf(text, resemblesDate(text) ? "is not a date such as 2024-01-31 12:30+01:00, with "
                                               "a real day, a year of four digits and no named zone"
                                             : "is not a number");
}

std::vector<std::string> CellValues::notes() const {
    std::vector<std::string> notes;
    if (given_.mark == DecimalMark::Detect && mark_ == DecimalMark::Comma) {
        notes.emplace_back("took the decimal mark to be a comma");
    }
    if (given_.mark == DecimalMark::Detect && !groupedExample_.empty()) {
        notes.push_back(groupedExample_);
    }
    if (order_ != given_.dateOrder) {
        notes.push_back(fmt::format("took dates to have the {} first",
                                    order_ == DateOrder::DayFirst ? "day" : "month"));
    }
    return notes;
}

} // namespace GpuLab::Files
