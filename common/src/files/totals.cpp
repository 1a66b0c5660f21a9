#include "totals.h"

#include "text/cell.h"
#include "text/text.h"

namespace GpuLab::Files {
namespace {

constexpr std::size_t mostSummaryRows = 30;

bool isSummaryWord(std::string_view cell) {
    constexpr std::array words{
        "total",    "totals",  "grand total", "sum",     "all",    "overall",
        "summe",    "gesamt",  "totale",      "somme",   "mean",   "average",
        "median",   "sd",      "std",         "stdev",   "min",    "max",
        "minimum",  "maximum", "avg",         "std dev", "stddev", "standard deviation",
        "variance", "sem",     "count"};
    return std::ranges::count(words, foldName(cell.substr(0, cell.find(':')))) > 0;
}

} // namespace

bool namesTotal(std::string_view cell) {
    cell.remove_suffix(cell.ends_with(':') ? 1 : 0);
    return endsWithWord(cell, "total") || endsWithWord(cell, "summe") ||
           isWord(cell.substr(0, 5), "total");
}

void Totals::add(const Rows& rows, std::size_t count) {
    columns_.resize(rows.numbers.size());
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        Column column = columns_[i];
        for (const double value : std::span(rows.numbers[i]).first(count)) {
            if (!std::isnan(value)) {
                column.sum += value;
                ++column.count;
            }
        }
        columns_[i] = column;
    }
}

void Totals::merge(const Totals& other) {
    columns_.resize(std::max(columns_.size(), other.columns_.size()));
    for (std::size_t i = 0; i < other.columns_.size(); ++i) {
        columns_[i].sum += other.columns_[i].sum;
        columns_[i].count += other.columns_[i].count;
    }
}

bool Totals::areSummedUpBy(const Rows& rows, std::size_t row, bool isNamed) const {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const double value = rows.numbers[i][row];
        const auto [sum, count] = columns_[i];
        // A report rounds its figures.
        const auto isNear = [&](double other, double share) {
            return std::abs(value - other) <= share * std::abs(other);
        };
        const bool agrees =
            !isNamed ? count >= 3 && sum != 0 && isNear(sum, 1e-9)
                     : std::isnan(value) ||
                           (count >= 2 && (isNear(sum, 0.005) ||
                                           isNear(sum / static_cast<double>(count), 0.005)));
        if (!agrees) {
            return false;
        }
    }
    return true;
}

std::optional<std::size_t> firstSummaryRow(const Rows& rows,
                                           std::span<const std::string_view> names) {
    std::optional<std::size_t> first;
    for (std::size_t back = 1; back <= std::min(mostSummaryRows, names.size()); ++back) {
        const std::size_t row = names.size() - back;
        if (std::ranges::all_of(rows.numbers, [&](auto& all) { return std::isnan(all[row]); })) {
            continue;
        }
        // A word that earlier rows have too is a category.
        if (!isSummaryWord(names[row]) || std::ranges::count(names.first(row), names[row]) > 0) {
            return !first && names[row].empty() ? row : first;
        }
        first = row;
    }
    return first;
}

std::optional<std::size_t> lateRowOfMeans(std::span<const std::string_view> names) {
    constexpr std::array words{"sum", "mean", "average", "avg", "median"};
    for (std::size_t row = names.size() - std::min(mostSummaryRows, names.size());
         row < names.size(); ++row) {
        if (std::ranges::count(words, foldName(names[row].substr(0, names[row].find(':')))) > 0 &&
            std::ranges::count(names, names[row]) == 1) {
            return row;
        }
    }
    return std::nullopt;
}

} // namespace GpuLab::Files
