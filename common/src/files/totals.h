// Rows such as Total and Mean, which a report has below its data.
#pragma once

#include <span>
#include <string_view>

#include <gpulab/files/table.h>

namespace GpuLab::Files {

/// "Total", "Subtotal", "East total" or "Zwischensumme", wherever it stands.
bool namesTotal(std::string_view cell);

/// Of each column's numbers.
class Totals {
public:
    /// The rows before `count`.
    void add(const Rows& rows, std::size_t count);
    void merge(const Totals& other);
    /// Whether the row holds the sums or the means. With no name, it must be the very sums.
    bool areSummedUpBy(const Rows& rows, std::size_t row, bool isNamed) const;

private:
    struct Column {
        double sum = 0;
        std::uint64_t count = 0;
    };

    std::vector<Column> columns_;
};

/// The first of a file's last rows that are named as summaries, or its last row if that has no
/// name. `names` has each row's first cell that is not empty, or nothing if that is a number.
std::optional<std::size_t> firstSummaryRow(const Rows& rows,
                                           std::span<const std::string_view> names);

/// A row such as Mean near the file's end, whatever follows it.
std::optional<std::size_t> lateRowOfMeans(std::span<const std::string_view> names);

} // namespace GpuLab::Files
