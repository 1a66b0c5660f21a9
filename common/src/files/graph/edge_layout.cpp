#include "edge_layout.h"

#include <algorithm>
#include <set>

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
            at != nowhere && stem.size() > filler.size() + 1) {
            stem.erase(at, filler.size());
        }
    }
    return stem;
}

// The columns that a header names as the two ends, perhaps with one ending, as in src_ip and
// dst_ip.
std::optional<std::pair<std::size_t, std::size_t>> namedEnds(const CellViews& cells) {
    constexpr std::pair<std::string_view, std::string_view> usual[]{
        {"source", "target"},      {"from", "to"},         {"src", "dst"},
        {"src", "dest"},           {"src", "tgt"},         {"src", "trg"},
        {"source", "destination"}, {"source", "dest"},     {"origin", "destination"},
        {"origin", "dest"},        {"start", "end"},       {"head", "tail"},
        {"parent", "child"},       {"sender", "receiver"}, {"sender", "recipient"},
        {"follower", "followee"},  {"user", "friend"}};
    std::vector<std::string> stems(cells.size());
    std::ranges::transform(cells, stems.begin(), stemOf);
    for (const auto& [from, to] : usual) {
        for (std::size_t first = 0; first < stems.size(); ++first) {
            if (!stems[first].starts_with(from) || isDigit(stems[first].back())) {
                continue;
            }
            if (const auto second =
                    std::ranges::find(stems, std::string(to) + stems[first].substr(from.size()));
                second != stems.end()) {
                return std::pair(first, static_cast<std::size_t>(second - stems.begin()));
            }
        }
    }
    return std::nullopt;
}

// Such as u and v, or gene1 and gene2, unless the vertices below have names of that kind.
bool isPairOfPlaceholders(const CellViews& cells, const CellViews& next) {
    const std::string first = foldName(cells[0]);
    const std::string second = foldName(cells[1]);
    if (first.empty() || first.size() != second.size()) {
        return false;
    }
    const std::string stem = first.substr(0, first.size() - 1);
    const std::string endings{first.back(), second.back()};
    const bool isLikeNext =
        stem.empty() ? next[0].size() == 1 : foldName(next[0]).starts_with(stem);
    return second.starts_with(stem) && !isLikeNext && !isNumber(first) &&
           (endings == "12" || endings == "ab" || endings == "uv" || endings == "ij");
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
                   (cells.size() == 1 || standsAboveNumbers(cells, below) ||
                    (i == 0 && isPairOfPlaceholders(cells, below[0].cells) &&
                     !recursBelow(cells, below)))) {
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

// Whether there are three columns or more, and the first counts the rows from 0 or 1.
bool startsWithRowNumbers(std::span<const Opening::Row> rows) {
    const std::int64_t start = !rows.empty() && rows[0].cells[0] == "1" ? 1 : 0;
    return rows.size() > 1 && std::ranges::all_of(rows, [&](const Opening::Row& row) {
               return row.cells.size() > 2 &&
                      integerId(row.cells[0]) == start + (&row - rows.data());
           });
}

// As in "a -> b".
bool hasArrows(std::span<const Opening::Row> rows) {
    return !rows.empty() && std::ranges::all_of(rows, [](const Opening::Row& row) {
        return row.cells.size() > 2 && !row.cells[1].empty() &&
               row.cells[1].find_first_not_of("<->=:") == nowhere;
    });
}

// Returns a note, or nothing if the choice is plain.
std::string chooseEnds(EdgeLayout& layout, std::span<const Opening::Row> rows) {
    CellViews& header = layout.header;
    const bool isNumbered = startsWithRowNumbers(rows);
    // R writes its row numbers in quotes, and no name above them.
    if (isNumbered && rows[0].cells.size() == header.size() + 1 &&
        rows[0].start.peekLine().starts_with('"')) {
        header.insert(header.begin(), "");
    }
    const std::string corner = header.empty() ? "" : foldName(header[0]);
    const bool namesIndex =
        header.size() > 2 &&
        (header[0].empty() ||
         (isNumbered && (corner == "rownames" || corner == "index" || corner == "id" ||
                         corner == "row" || corner == "unnamed: 0")));
    if (const auto ends = namedEnds(header)) {
        std::tie(layout.from, layout.to) = *ends;
    } else if (namesIndex) {
        layout.from = 1;
        layout.to = 2;
    } else if (hasArrows(rows) || layout.start.name().ends_with(".sif")) {
        layout.to = 2;
        return "";
    }
    const bool isInDoubt =
        layout.from + layout.to > 1 ||
        (!namedEnds(header) && (header.size() > 2 || (isNumbered && rows.size() > 3)));
    const auto title = [&](std::size_t column) {
        return column < header.size() ? quote(header[column]) : std::to_string(column + 1);
    };
    return isInDoubt ? "the ends are the columns " + title(layout.from) + " and " +
                           title(layout.to) + "; --from and --to change that"
                     : "";
}

// Rows of many lengths are a list of each vertex's neighbours, of which an edge list would take
// one.
void refuseAdjacencyLists(std::span<const Opening::Row> rows) {
    std::set<std::ptrdiff_t> widths;
    for (const auto& [start, cells] : rows) {
        widths.insert(
            std::ranges::find_if(cells, [](auto cell) { return cell.find_first_of("#{") == 0; }) -
            cells.begin());
        if (widths.size() > 2) {
            start.refuse(
                "the rows have many lengths, as in an adjacency list or a METIS file that is "
                "broken; "
                "--format edges takes two cells of each, and --format metis says what is wrong");
        }
    }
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
    const std::span<const Opening::Row> data(first, rows.end());
    if (!options.format && options.from.empty() && layout.header.empty()) {
        refuseAdjacencyLists(data);
    }
    if (const std::string doubt = chooseEnds(layout, data);
        !doubt.empty() && options.from.empty()) {
        notes.push_back(file.name() + ": " + doubt);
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
        // With a stray mark the same vertex would have two names.
        if (const std::string_view to = first->cells[layout.to];
            !options.format && integerId(first->cells[layout.from]) && to.size() > 1 &&
            (to.back() == ';' || to.back() == ',') && integerId(to.substr(0, to.size() - 1))) {
            first->start.refuse(quote(to) +
                                " ends in a mark that is no separator here; remove those");
        }
        layout.startsWithIntegers =
            isInteger(first->cells[layout.from]) && isInteger(first->cells[layout.to]);
    }
    return layout;
}

} // namespace GpuLab::Files
