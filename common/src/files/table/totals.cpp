#include "totals.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "names.h"

namespace GpuLab::Files {

std::optional<std::string_view> summaryWordOf(const Record& row) {
    constexpr std::array words{"total", "totals", "grand total", "sum", "mean", "average"};
    const auto cell = std::ranges::find_if_not(row.cells, [](auto text) { return text.empty(); });
    const bool isWord = cell != row.cells.end() &&
                        std::ranges::count(words, foldName(cell->substr(0, cell->find(':')))) > 0;
    return isWord ? std::optional(*cell) : std::nullopt;
}

void Totals::add(const Rows& rows) {
    columns_.resize(rows.numbers.size());
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        Column column = columns_[i];
        for (const double value : rows.numbers[i]) {
            if (!std::isnan(value)) {
                column.sum += value;
                ++column.count;
            }
        }
        columns_[i] = column;
    }
}

bool Totals::endInSummary(const Rows& last) const {
    bool any = false;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const double value = last.numbers[i].back();
        if (std::isnan(value)) {
            continue;
        }
        // A report rounds its figures.
        const auto isNear = [&](double other) { return std::abs(value - other) <= 0.005 * std::abs(other); };
        const double sum = columns_[i].sum - value;
        const auto count = static_cast<double>(columns_[i].count - 1);
        if (count < 2 || (!isNear(sum) && !isNear(sum / count))) {
            return false;
        }
        any = true;
    }
    return any;
}

} // namespace GpuLab::Files
