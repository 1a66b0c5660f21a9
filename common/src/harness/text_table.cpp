#include <gpulab/harness/text_table.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

namespace GpuLab::Harness {
namespace {

std::size_t characterCount(const std::string& text) {
    return static_cast<std::size_t>(
        std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; }));
}

} // namespace

std::string describeSize(std::size_t size) {
    const std::string digits = std::to_string(size);
    if (digits.starts_with("10000") && digits.find_last_not_of('0') == 0) {
        return fmt::format("10^{}", digits.size() - 1);
    }
    return size >= 1024 && std::has_single_bit(size) ? fmt::format("2^{}", std::countr_zero(size))
                                                     : digits;
}

std::string threeDigits(double value) {
    if (!std::isfinite(value)) {
        return "-";
    }
    const int magnitude = value > 0 ? static_cast<int>(std::floor(std::log10(value * 1.0005))) : 2;
    return fmt::format("{:.{}f}", value, std::clamp(2 - magnitude, 0, 6));
}

std::string formatTable(const std::vector<std::vector<std::string>>& cells) {
    // One very long cell must not widen every row.
    constexpr std::size_t widest = 60;
    std::vector<std::size_t> widths(cells.front().size());
    for (const auto& row : cells) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::clamp(characterCount(row[column]), widths[column], widest);
        }
    }
    std::string text;
    for (const auto& row : cells) {
        text += text.empty() ? "" : "\n";
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(
                widths[column] - std::min(widths[column], characterCount(row[column])), ' ');
            text += "  " + (column == 0 ? row[column] + padding : padding + row[column]);
        }
    }
    return text;
}

} // namespace GpuLab::Harness
