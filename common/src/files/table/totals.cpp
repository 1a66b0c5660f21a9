#include "totals.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "names.h"

namespace GpuLab::Files {
namespace {

bool isSummaryWord(std::string_view cell) {
    constexpr std::array words{"total",  "totals", "grand total", "sum",   "all",  "overall",
                               "summe",  "gesamt", "totale",      "somme", "mean", "average",
                               "median", "sd",     "std",         "stdev", "min",  "max"};
    return std::ranges::count(words, foldName(cell.substr(0, cell.find(':')))) > 0;
}

// Where the last line of `lines` starts.
std::size_t lastLineOf(std::string_view lines) {
    lines.remove_suffix(lines.ends_with("\r\n") ? 2 : 1);
    return lines.find_last_of("\r\n") + 1;
}

} // namespace

std::vector<NamedRow> summaryRowsOf(std::string_view lines, std::uint64_t endLine, Dialect dialect,
                                    const Rows& rows) {
    constexpr std::size_t mostLines = 30;
    std::vector<NamedRow> named;
    Record record;
    std::size_t row = rows.lines.size();
    for (std::size_t back = 1; back <= mostLines && row > 0 && !lines.empty(); ++back) {
        const std::size_t start = lastLineOf(lines);
        splitRecord(lines.substr(start), dialect, record);
        lines = lines.substr(0, start);
        if (rows.lines[row - 1] != endLine - back) {
            continue;
        }
        --row;
        if (std::ranges::all_of(rows.numbers,
                                [&](auto& column) { return std::isnan(column[row]); })) {
            continue;
        }
        // A word that earlier rows have too is a category.
        const auto word =
            std::ranges::find_if(record.cells, [](auto cell) { return !cell.empty(); });
        if (word != record.cells.end() && isSummaryWord(*word) &&
            lines.find(*word) == std::string_view::npos) {
            named.insert(named.begin(), {row, *word});
            continue;
        }
        if (named.empty() && !record.cells.empty() && record.cells.front().empty()) {
            named.push_back({row, ""});
        }
        break;
    }
    return named;
}

void Totals::add(const Rows& rows, std::size_t count) {
    columns_.resize(rows.numbers.size());
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        Column column = columns_[i];
        for (std::size_t row = 0; row < count; ++row) {
            if (const double value = rows.numbers[i][row]; !std::isnan(value)) {
                column.sum += value;
                ++column.count;
            }
        }
        columns_[i] = column;
    }
}

bool Totals::areSummedUpBy(const Rows& rows, const NamedRow& named) const {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const double value = rows.numbers[i][named.row];
        const Column& column = columns_[i];
        // A report rounds its figures. A row without a name must be the very sums.
        const auto isNear = [&](double other, double share) {
            return std::abs(value - other) <= share * std::abs(other);
        };
        const bool agrees =
            named.word.empty()
                ? column.count >= 3 && column.sum != 0 && isNear(column.sum, 1e-9)
                : std::isnan(value) ||
                      (column.count >= 2 &&
                       (isNear(column.sum, 0.005) ||
                        isNear(column.sum / static_cast<double>(column.count), 0.005)));
        if (!agrees) {
            return false;
        }
    }
    return true;
}

} // namespace GpuLab::Files
