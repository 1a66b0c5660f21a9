#include <gpulab/harness/text_table.h>

#include <algorithm>

namespace GpuLab::Harness {
namespace {

std::size_t characterCount(const std::string& text) {
    return static_cast<std::size_t>(
        std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; }));
}

} // namespace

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
