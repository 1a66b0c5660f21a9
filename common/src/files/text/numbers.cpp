#include "numbers.h"

#include <fmt/format.h>

#include "date.h"

namespace GpuLab::Files {

Conventions::Conventions(const TextOptions& options, std::vector<std::size_t> columns)
    : columns_(std::move(columns)), mark_(options.mark), toldOrder_(options.dateOrder),
      order_(options.dateOrder) {
    std::ranges::sort(columns_);
}

bool Conventions::isRead(std::size_t column) const {
    return columns_.empty() || std::ranges::binary_search(columns_, column);
}

// For a cell such as "1.234". Detect if the doubt remains.
DecimalMark Conventions::settleMark(std::string_view doubtful, std::size_t column,
                                    BlockRows rows) const {
    const char separator = rows.dialect().separator;
    bool point = false;
    bool comma = false;
    bool bare = false;   // "950"
    bool padded = false; // "1.200"
    while (const Row* row = rows.next()) {
        for (std::size_t i = 0; i < row->cells.size(); ++i) {
            const std::string_view cell = row->cells[i];
            const bool hasMark = cell.find_first_of(".,") != nowhere;
            const DecimalMark shown = hasMark ? markShownBy(cell, separator) : DecimalMark::Detect;
            if (shown != DecimalMark::Detect && isRead(i)) {
                return shown;
            }
            point |= shown == DecimalMark::Point;
            comma |= shown == DecimalMark::Comma;
            if (i == column || columns_.empty()) {
                bare |= !hasMark && cell.size() == 3 && std::ranges::all_of(cell, isDigit);
                padded |= hasMark && cell.ends_with('0');
            }
        }
    }
    // The other columns may hold lists or versions, so they can make the cell a thousand times
    // larger only in the way that is usual with this separator.
    const bool hasComma = doubtful.find(',') != nowhere;
    const bool usualIsComma = separator == ';';
    if (comma && !point) {
        return hasComma || usualIsComma ? DecimalMark::Comma : DecimalMark::Detect;
    }
    if (hasComma) {
        return point && !comma && !usualIsComma ? DecimalMark::Point : DecimalMark::Detect;
    }
    // No one format writes decimals as both "950" and "1.200".
    const bool mayBeThousands =
        (bare && padded && separator != ',') || (usualIsComma && point == comma);
    return mayBeThousands ? DecimalMark::Detect : DecimalMark::Point;
}

DateOrder Conventions::settleOrder(BlockRows rows) const {
    while (const Row* row = rows.next()) {
        for (std::size_t i = 0; i < row->cells.size(); ++i) {
            if (const DateOrder order = readDate(row->cells[i]).orderShown();
                order != DateOrder::Detect && isRead(i)) {
                return order;
            }
        }
    }
    return DateOrder::Detect;
}

Conventions::Fault Conventions::toNumber(std::string_view cell, std::size_t column, BlockRows& rows,
                                         std::string& plain, double& value) {
    const char separator = rows.dialect().separator;
    if (mark_ == DecimalMark::Detect && cell.find_first_of(".,") != nowhere &&
        isNumber(cell, separator)) {
        rows.requireTurn();
        const DecimalMark shown = markShownBy(cell, separator);
        mark_ = shown != DecimalMark::Detect ? shown : settleMark(cell, column, rows.again());
        if (mark_ == DecimalMark::Detect) {
            return "may have decimals or thousands; pass --decimal comma or --decimal point";
        }
    }
    const bool usesComma = mark_ == DecimalMark::Comma;
    if (!toPlainNumber(cell, mark_, separator, plain)) {
        return !isNumber(cell, separator) ? "is not a number"
               : usesComma                ? "is not a number in a file with a decimal comma"
                                          : "is not a number in a file with a decimal point";
    }
    if (!rows.hasSighted(Sight::Grouped) && cell.find(usesComma ? '.' : ',') != nowhere) {
        rows.sight(Sight::Grouped, quote(cell) + " as " + plain);
    }
    fast_float::from_chars(plain.data(), plain.data() + plain.size(), value);
    if (std::isinf(value) && !plain.ends_with("inf")) {
        return "is outside the range of a 64-bit float";
    }
    if (plain.find_first_of(".ei") == nowhere && std::abs(value) >= exactIntegerLimit &&
        fmt::format("{:.0f}", std::abs(value)) != plain.substr(plain.find_first_not_of("-0"))) {
        rows.sight(Sight::Rounded, plain);
    }
    return nullptr;
}

Conventions::Fault Conventions::toDays(std::string_view cell, BlockRows& rows, double& days) {
    const DateReadings date = readDate(cell, toldOrder_);
    if (!date.any()) {
        return "is not a date such as 2024-01-31 12:30+01:00, with a real day, a year of four "
               "digits and no named zone";
    }
    if (date.dayFirst != date.monthFirst && order_ == DateOrder::Detect) {
        rows.requireTurn();
        const DateOrder shown = date.orderShown();
        order_ = shown != DateOrder::Detect ? shown : settleOrder(rows.again());
        if (order_ == DateOrder::Detect) {
            return "may have the day or the month first; pass --dates day-first or --dates "
                   "month-first";
        }
    }
    const std::optional<double> found =
        order_ == DateOrder::MonthFirst ? date.monthFirst : date.dayFirst;
    days = found.value_or(0);
    return found                           ? nullptr
           : order_ == DateOrder::DayFirst ? "is not a date in a table with the day first"
                                           : "is not a date in a table with the month first";
}

void Conventions::explain(Reader& reader) const {
    if (reader.options().mark == DecimalMark::Detect) {
        if (mark_ == DecimalMark::Comma) {
            reader.note("took the decimal mark to be a comma");
        }
        reader.noteSighting(Sight::Grouped, "read {2}");
    }
    if (order_ != toldOrder_) {
        reader.note(order_ == DateOrder::DayFirst ? "took dates to have the day first"
                                                  : "took dates to have the month first");
    }
}

} // namespace GpuLab::Files
