// The dates that nearly every large file has: 2024-01-31, or 2024-01-31 12:30:00.
#pragma once

#include <chrono>

#include "../text.h"

namespace GpuLab::Files {

/// Reads the date at `at` as days since 1970-01-01, and returns its end, or nullptr if it is in any
/// other form. 19 bytes must be readable. With `mayHoldSpace`, a space may come before the time.
inline const char* readPlainDate(const char* at, bool mayHoldSpace, double& days) {
    bool allDigits = true;
    const auto pairAt = [&](int first) {
        allDigits &= isDigit(at[first]) && isDigit(at[first + 1]);
        return 10 * (at[first] - '0') + (at[first + 1] - '0');
    };
    const std::chrono::year_month_day date{std::chrono::year(100 * pairAt(0) + pairAt(2)),
                                           std::chrono::month(static_cast<unsigned>(pairAt(5))),
                                           std::chrono::day(static_cast<unsigned>(pairAt(8)))};
    if (!allDigits || at[4] != '-' || at[7] != '-' || !date.ok()) {
        return nullptr;
    }
    days = static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
    if (at[10] != 'T' && (at[10] != ' ' || !mayHoldSpace)) {
        return at + 10;
    }
    const int hours = pairAt(11);
    const int minutes = pairAt(14);
    const int seconds = pairAt(17);
    days += (3600 * hours + 60 * minutes + seconds) / 86400.0;
    const bool isTime =
        allDigits && at[13] == ':' && at[16] == ':' && hours < 24 && minutes < 60 && seconds < 60;
    return isTime ? at + 19 : nullptr;
}

} // namespace GpuLab::Files
