#include "layout.h"

#include <fmt/format.h>

namespace GpuLab::Files {
namespace {

// Says what was judged, unless that is just a header in the usual place.
void explain(Layout& layout, const SampleRow* header, bool isGraph) {
    const auto skipped = std::ranges::count_if(
        layout.above, [&](const SampleRow& row) { return !row.isFiller() && &row != header; });
    // The edge list decides whether a comment names its ends.
    const bool isHeader = header != nullptr && !(header->isFiller() && isGraph);
    if (!isHeader && layout.data.empty()) {
        return;
    }
    const SampleRow& row = isHeader ? *header : *layout.data.front();
    const bool isOdd = !isHeader ? row.cells == std::vector<std::string_view>{"0", "1"} && !isGraph
                                 : row.count(CellKind::Value) > 0 || row.isFiller() ||
                                       row.cells.size() < layout.columns.size() ||
                                       (isGraph ? !namedEnds(row.cells) : row.filledCount() == 1);
    if (skipped > 0 || isOdd) {
        layout.noteLine = row.line;
        layout.note = fmt::format(
            "took {} as the {}{}; --header changes that", quote(row.text),
            isHeader ? "header" : "first row of data",
            skipped > 0 ? fmt::format(", and skipped {} other line(s) above the data", skipped)
                        : "");
    }
}

} // namespace

bool repeatsHeader(const Row& row, std::span<const std::string_view> header) {
    const std::size_t shared = std::min(row.cells.size(), header.size());
    const auto cells = std::span(row.cells);
    return (shared > 1 || cells.size() == header.size()) &&
           std::ranges::equal(cells.first(shared), header.first(shared), isWord) &&
           std::ranges::none_of(cells.subspan(shared), startsLikeValue);
}

Layout findLayout(std::string_view text, const std::string& name, const TextOptions& options,
                  Purpose purpose) {
    Layout layout;
    layout.sample = takeSample(text, options, purpose);
    const std::span<const SampleRow> rows = layout.sample.rows;
    const std::size_t givenLine = options.headerLine.value_or(0);
    if (givenLine > 0 && (rows.empty() || rows[0].line != givenLine)) {
        refuseLine(name, givenLine, "--header names this line, but no row starts on it");
    }
    const SampleRow* header = findHeader(layout, options.headerLine, purpose);
    // A row that repeats a header of numbers, or a comment, may well be data.
    if (header != nullptr && header->count(CellKind::Word) > 0 && !layout.isNamedByComment) {
        layout.header = header->cells;
    }
    for (const SampleRow& row : rows.subspan(layout.above.size())) {
        if (!row.isFiller() && !repeatsHeader(row, layout.header)) {
            layout.data.push_back(&row);
        }
    }
    for (std::size_t i = 0; i < layout.columns.size(); ++i) {
        layout.columns[i].hasData =
            std::ranges::any_of(layout.data, [&](auto* row) { return !row->cellAt(i).empty(); });
        layout.columns[i].isText = layout.sample.isText(i, layout.above.size());
    }
    layout.dialect = layout.sample.dialect;
    layout.dialect.width = std::max(layout.sample.width, layout.columns.size());
    if (!options.headerLine) {
        explain(layout, header, purpose == Purpose::Graph);
    }
    return layout;
}

} // namespace GpuLab::Files
