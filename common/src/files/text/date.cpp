#include "date.h"

#include <array>
#include <chrono>

#include "cell.h"

namespace GpuLab::Files {
namespace {

// A number of a date or a time, or a month's name.
struct Part {
    int value = 0;
    std::size_t digits = 0;
    bool isName = false;

    bool isYear() const { return digits == 4; }
    bool isShort() const { return digits == 1 || digits == 2; }
    bool isMonth() const { return isShort() || isName; }
};

class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    bool atEnd() const { return rest_.empty(); }

    // Returns the character taken, or 0.
    char takeOneOf(std::string_view characters) {
        for (const char character : characters) {
            if (rest_.starts_with(character)) {
                rest_.remove_prefix(1);
                return character;
            }
        }
        return 0;
    }

    bool takeWord(std::string_view lower) {
        const bool found = isWord(rest_.substr(0, lower.size()), lower);
        rest_.remove_prefix(found ? lower.size() : 0);
        return found;
    }

    Part takeNumber(std::size_t maxDigits) {
        Part part;
        for (; part.digits < maxDigits && !atEnd() && isDigit(rest_.front()); ++part.digits) {
            part.value = 10 * part.value + (rest_.front() - '0');
            rest_.remove_prefix(1);
        }
        return part;
    }

    Part takePart() {
        constexpr std::array<std::string_view, 12> months{
            "january", "february", "march",     "april",   "may",      "june",
            "july",    "august",   "september", "october", "november", "december"};
        const Part number = takeNumber(5);
        for (std::size_t i = 0; i < months.size() && number.digits == 0; ++i) {
            if (takeWord(months[i]) || (i == 8 && takeWord("sept")) ||
                takeWord(months[i].substr(0, 3))) {
                return {.value = static_cast<int>(i + 1), .isName = true};
            }
        }
        return number;
    }

    // Such as "-", "/" or ", ". Returns its first character.
    char takeSeparator() {
        const char first = takeOneOf("-/., ");
        takeOneOf(first == 0 ? "" : " ");
        return first;
    }

private:
    std::string_view rest_;
};

// Seconds from midnight UTC, for all that is left of the text.
std::optional<double> takeTime(Scanner& text) {
    if (text.atEnd()) {
        return 0;
    }
    text.takeOneOf(",");
    if (text.takeOneOf("T ") == 0) {
        return std::nullopt;
    }
    Part hours = text.takeNumber(2);
    const Part minutes = text.takeOneOf(":") != 0 ? text.takeNumber(2) : Part{};
    const Part seconds = text.takeOneOf(":") != 0 ? text.takeNumber(2) : Part{0, 2};
    double fraction = 0;
    if (text.takeOneOf(".,") != 0) {
        const Part digits = text.takeNumber(9);
        fraction = digits.value;
        for (std::size_t i = 0; i < digits.digits; ++i) {
            fraction /= 10;
        }
    }
    text.takeOneOf(" ");
    if (const bool afterNoon = text.takeWord("pm"); afterNoon || text.takeWord("am")) {
        hours.value = hours.value > 12 ? 99 : hours.value % 12 + (afterNoon ? 12 : 0);
        text.takeOneOf(" ");
    }
    int zoneMinutes = 0;
    static_cast<void>(text.takeWord("z") || text.takeWord("utc") || text.takeWord("gmt"));
    if (const char sign = text.takeOneOf("+-")) {
        const Part zoneHours = text.takeNumber(2);
        text.takeOneOf(":");
        zoneMinutes = (sign == '-' ? -1 : 1) * (60 * zoneHours.value + text.takeNumber(2).value);
        hours.digits = zoneHours.isShort() ? hours.digits : 0;
    }
    if (!text.atEnd() || !hours.isShort() || minutes.digits != 2 || seconds.digits != 2 ||
        hours.value > 24 || minutes.value > 59 || seconds.value > 60) {
        return std::nullopt;
    }
    return 60.0 * (60 * hours.value + minutes.value - zoneMinutes) + seconds.value + fraction;
}

std::optional<double> daysOf(const Part& year, const Part& month, const Part& day, double seconds) {
    const std::chrono::year_month_day date{std::chrono::year(year.value),
                                           std::chrono::month(static_cast<unsigned>(month.value)),
                                           std::chrono::day(static_cast<unsigned>(day.value))};
    if (!year.isYear() || !month.isMonth() || !day.isShort() || !date.ok()) {
        return std::nullopt;
    }
    return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) +
           seconds / 86400;
}

DateReadings either(std::optional<double> days) {
    return {days, days};
}

} // namespace

DateOrder DateReadings::orderShown() const {
    return dayFirst.has_value() == monthFirst.has_value() ? DateOrder::Detect
           : dayFirst                                     ? DateOrder::DayFirst
                                                          : DateOrder::MonthFirst;
}

bool readUsualDate(std::string_view cell, double& days) {
    if ((cell.size() != 10 && cell.size() != 19) || cell[4] != '-' || cell[7] != '-') {
        return false;
    }
    bool isValid = true;
    const auto pairAt = [&](std::size_t at, unsigned most) {
        const auto tens = static_cast<unsigned>(cell[at] - '0');
        const auto ones = static_cast<unsigned>(cell[at + 1] - '0');
        isValid &= std::max(tens, ones) <= 9 && 10 * tens + ones <= most;
        return isValid ? static_cast<int>(10 * tens + ones) : 1;
    };
    int seconds = 0;
    if (cell.size() > 10) {
        isValid = (cell[10] == ' ' || cell[10] == 'T') && cell[13] == ':' && cell[16] == ':';
        seconds = 3600 * pairAt(11, 23) + 60 * pairAt(14, 59) + pairAt(17, 59);
    }
    const std::optional<double> found = daysOf({100 * pairAt(0, 99) + pairAt(2, 99), 4},
                                               {pairAt(5, 12), 2}, {pairAt(8, 31), 2}, seconds);
    days = found.value_or(0);
    return isValid && found;
}

DateReadings readDate(std::string_view cell, DateOrder told) {
    constexpr Part firstDay{1, 1};
    Scanner text(cell);
    const Part first = text.takePart();
    const char separator = text.takeSeparator();
    const Part second = text.takePart();
    if (separator == 0) {
        return {};
    }
    if (text.atEnd()) {
        const bool yearFirst = second.isName || (separator == '-' && second.digits == 2);
        return either(first.isName ? daysOf(second, first, firstDay, 0)
                      : yearFirst  ? daysOf(first, second, firstDay, 0)
                                   : std::nullopt);
    }
    const char secondSeparator = text.takeSeparator();
    const Part third = text.takePart();
    const std::optional<double> seconds = takeTime(text);
    const bool named = first.isName || second.isName;
    if (!seconds || secondSeparator == 0 ||
        (!named && (separator != secondSeparator || separator == ' ' || separator == ','))) {
        return {};
    }
    if (first.isYear()) {
        return either(daysOf(first, second, third, *seconds));
    }
    const DateReadings readings{daysOf(third, second, first, *seconds),
                                daysOf(third, first, second, *seconds)};
    const bool isDayFirst = second.isName || (separator == '.' && told != DateOrder::MonthFirst);
    return first.isName ? either(readings.monthFirst)
           : isDayFirst ? either(readings.dayFirst)
                        : readings;
}

} // namespace GpuLab::Files
