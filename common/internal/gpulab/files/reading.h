// What every reader of text takes, and what it reports. docs/files.md has the rules.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace GpuLab::Files {

enum class DecimalMark { Detect, Point, Comma };

/// Of a date such as 01/02/2024.
enum class DateOrder { Detect, DayFirst, MonthFirst };

struct TextOptions {
    DecimalMark mark = DecimalMark::Detect;
    DateOrder dateOrder = DateOrder::Detect;
    bool hasComments = true;                 ///< Or else #, % and // are ordinary text.
    std::optional<std::size_t> headerLine{}; ///< From 1; 0 says that there is no header.
    std::optional<char> separator{};         ///< A space stands for any blanks.
    /// Called now and then in a long read, and with no text at its end.
    std::function<void(const std::string&)> showProgress{};
};

/// Why a line is not data.
enum class Skip { Title, Header, Comment, Blank, Total };
inline constexpr std::array skipNames{"title", "header", "comment", "blank", "total"};

struct SkippedLines {
    std::array<std::uint64_t, skipNames.size()> counts{};

    std::uint64_t& operator[](Skip reason) { return counts[static_cast<std::size_t>(reason)]; }
    SkippedLines& operator+=(const SkippedLines& more) {
        for (std::size_t i = 0; i < counts.size(); ++i) {
            counts[i] += more.counts[i];
        }
        return *this;
    }
};

/// What the user should know of how a file was read.
struct Account {
    SkippedLines skipped{};
    std::vector<std::string> notes{};
};

} // namespace GpuLab::Files
