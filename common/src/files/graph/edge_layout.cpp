#include "edge_layout.h"

#include <algorithm>

#include <gpulab/error.h>

#include "../cell.h"
#include "../table/names.h"
#include "ids.h"

namespace GpuLab::Files {
namespace {

using CellViews = std::vector<std::string_view>;

// In lower case, with just its letters and digits, and without the words that any end may have.
std::string stemOf(std::string_view cell) {
    std::string stem = foldName(cell);
    std::erase_if(stem,
                  [](char letter) { return !isDigit(letter) && (letter < 'a' || letter > 'z'); });
    for (const std::string_view filler : {"node", "vertex", "name", "id"}) {
        if (const std::size_t at = stem.find(filler);
            at != nowhere && stem.size() > filler.size()) {
            stem.replace(at, filler.size(), stem.size() == filler.size() + 1 ? "#" : "");
        }
    }
    return stem;
}

// The columns that a header names as the two ends.
std::optional<std::pair<std::size_t, std::size_t>> namedEnds(const CellViews& cells) {
    constexpr std::pair<std::string_view, std::string_view> usual[]{{"source", "target"},
                                                                    {"from", "to"},
                                                                    {"src", "dst"},
                                                                    {"src", "dest"},
                                                                    {"src", "tgt"},
                                                                    {"src", "trg"},
                                                                    {"source", "destination"},
                                                                    {"source", "dest"},
                                                                    {"origin", "destination"},
                                                                    {"origin", "dest"},
                                                                    {"start", "end"},
                                                                    {"head", "tail"},
                                                                    {"parent", "child"},
                                                                    {"sender", "receiver"},
                                                                    {"sender", "recipient"},
                                                                    {"#1", "#2"},
                                                                    {"#a", "#b"},
                                                                    {"#u", "#v"},
                                                                    {"u", "v"},
                                                                    {"v1", "v2"},
                                                                    {"i", "j"}};
    std::vector<std::string> stems(cells.size());
    std::ranges::transform(cells, stems.begin(), stemOf);
    for (const auto& [from, to] : usual) {
        const auto first = std::ranges::find(stems, from);
        const auto second = std::ranges::find(stems, to);
        if (first != stems.end() && second != stems.end()) {
            return std::pair(static_cast<std::size_t>(first - stems.begin()),
                             static_cast<std::size_t>(second - stems.begin()));
        }
    }
    return std::nullopt;
}

// Whether the row has a word, or nothing, above a column of numbers.
bool standsAboveNumbers(const CellViews& cells, std::span<const Opening::Row> below) {
    for (std::size_t column = 0; column < cells.size() && !below.empty(); ++column) {
        const auto numbers = std::ranges::count_if(below, [&](const Opening::Row& row) {
            return column < row.cells.size() && isNumber(row.cells[column]);
        });
        const bool isWord = cells[column].empty()
                                ? column == 0
                                : !isNumber(cells[column]) && !isMissing(cells[column]);
        const bool recurs =
            !cells[column].empty() && std::ranges::any_of(below, [&](const Opening::Row& row) {
                return row.cells != cells && std::ranges::count(row.cells, cells[column]) > 0;
            });
        if (isWord && !recurs && 4 * static_cast<std::size_t>(numbers) >= 3 * below.size()) {
            return true;
        }
    }
    return false;
}

bool recursBelow(const CellViews& cells, std::span<const Opening::Row> below) {
    return std::ranges::any_of(below, [&](const Opening::Row& row) {
        const auto ends = std::span(cells).first(std::min<std::size_t>(2, cells.size()));
        return row.cells != cells && std::ranges::find_first_of(row.cells, ends) != row.cells.end();
    });
}

// The rows before the first edge: titles, and then perhaps a header.
std::size_t countLeadingRows(std::span<const Opening::Row> rows) {
    constexpr std::size_t mostLeading = 10;
    std::size_t leading = 0;
    for (std::size_t i = 0; i < std::min(rows.size(), mostLeading); ++i) {
        const CellViews& cells = rows[i].cells;
        const auto below = rows.subspan(i + 1);
        if (cells.size() > 1 && integerId(cells[0]) && integerId(cells[1])) {
            return i > 0 && standsAboveNumbers(rows[i - 1].cells, rows.subspan(i)) ? i : leading;
        }
        if (cells.size() > 1 && namedEnds(cells) && !recursBelow(cells, below)) {
            leading = i + 1;
        } else if (leading == i && !below.empty() &&
                   (cells.size() == 1 || standsAboveNumbers(cells, below))) {
            ++leading;
        }
    }
    return leading;
}

std::size_t columnNamed(const Cursor& file, const CellViews& header, const std::string& wanted) {
    const auto named = std::ranges::find(header, foldName(wanted), foldName);
    if (named != header.end()) {
        return static_cast<std::size_t>(named - header.begin());
    }
    if (const std::optional<std::int64_t> position = integerId(wanted); position > 0) {
        return static_cast<std::size_t>(*position - 1);
    }
    std::string known;
    for (const std::string_view cell : header) {
        known += (known.empty() ? "; it has: " : ", ") + printable(cell);
    }
    throw InputError("no column " + quote(wanted) + " in " + file.name() +
                     (known.empty() ? ", which has no header; give a position from 1" : known));
}

} // namespace

EdgeLayout layoutOfEdges(const Cursor& file, const Opening& opening, const GraphOptions& options,
                         std::vector<std::string>& notes) {
    const std::vector<Opening::Row>& rows = opening.rows;
    EdgeLayout layout{file, opening.dialect};
    Record record;
    if (options.headerLine) {
        while (layout.start.line() <= *options.headerLine) {
            if (layout.start.atEnd()) {
                layout.start.refuse("the file ends before the header's line");
            }
            splitRecord(layout.start.rest(), layout.dialect, record);
            layout.start.skipLine();
        }
        layout.header = record.cells;
    } else if (const std::size_t leading = countLeadingRows(rows); leading > 0) {
        layout.start = rows[leading - 1].start;
        layout.header = rows[leading - 1].cells;
        if (leading > 1 || !namedEnds(layout.header)) {
            notes.push_back(layout.start.remark("took the edges to start below " +
                                                quote(layout.start.peekLine()) +
                                                "; --header changes that"));
        }
        layout.start.take(layout.dialect, record);
    }

    const auto first = std::ranges::find_if(
        rows, [&](const Opening::Row& row) { return row.start.line() >= layout.start.line(); });
    // R and pandas write row numbers first, under an empty name or under none.
    if (first != rows.end() && layout.header.size() > 1 &&
        first->cells.size() == layout.header.size() + 1 &&
        (first->cells[0] == "0" || first->cells[0] == "1") && first + 1 != rows.end() &&
        integerId(first[1].cells[0]) == *integerId(first->cells[0]) + 1 &&
        rows.back().cells[0] != rows[rows.size() - 2].cells[0]) {
        layout.header.insert(layout.header.begin(), "");
    }
    if (const auto ends = namedEnds(layout.header)) {
        std::tie(layout.from, layout.to) = *ends;
    } else if (layout.header.size() > 2) {
        layout.from = layout.header[0].empty() || layout.header[0] == "rownames" ? 1 : 0;
        layout.to = layout.from + 1;
        if (options.from.empty()) {
            notes.push_back(file.name() + ": the ends are the columns " +
                            quote(layout.header[layout.from]) + " and " +
                            quote(layout.header[layout.to]) + "; --from and --to change that");
        }
    }
    if (options.from.empty() != options.to.empty()) {
        throw InputError("give both --from and --to, or neither");
    }
    if (!options.from.empty()) {
        layout.from = columnNamed(file, layout.header, options.from);
        layout.to = columnNamed(file, layout.header, options.to);
        if (layout.from == layout.to) {
            throw InputError("--from and --to are the same column");
        }
    }
    if (first != rows.end() && std::max(layout.from, layout.to) < first->cells.size()) {
        const auto isInteger = [](std::string_view cell) {
            return integerId(cell) || isMissing(cell);
        };
        layout.startsWithIntegers =
            isInteger(first->cells[layout.from]) && isInteger(first->cells[layout.to]);
    }
    return layout;
}

} // namespace GpuLab::Files
