// An adjacency matrix, perhaps with its size above it, or with names above and beside it.
#include <algorithm>

#include "../cell.h"
#include "../table/names.h"
#include "ids.h"

namespace GpuLab::Files {
namespace {

// Nothing if the cell is no entry.
std::optional<bool> entryOf(std::string_view cell) {
    if (cell.size() == 1 && isDigit(cell[0])) {
        return cell[0] != '0';
    }
    if (!cell.empty() && isNumber(cell) && cell.find_first_of("0123456789") != nowhere) {
        return cell.substr(0, cell.find_first_of("eE")).find_first_of("123456789") != nowhere;
    }
    const std::string word = foldName(cell);
    return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
}

bool isBit(std::string_view cell) {
    const std::optional<bool> entry = entryOf(cell);
    return entry && (!*entry || !isDigit(cell[0]) || integerId(cell) == 1);
}

struct MatrixLayout {
    std::size_t firstRow = 0;
    bool hasNamesAbove = false;
    std::size_t namesBeside = 0; // 1 if the first column is names.
    std::size_t size = 0;
    bool isLabelledAlike = false; // Its rows may then have empty cells, and so any width.
};

bool isEntry(std::string_view cell) {
    return entryOf(cell) || cell == "-" || isMissing(cell);
}

// Names above, which the rows then start with in the same order.
std::optional<MatrixLayout> labelledLayout(const std::vector<Opening::Row>& rows) {
    for (std::size_t top = 0; top < 4 && top + 2 < rows.size(); ++top) {
        const std::vector<std::string_view>& cells = rows[top].cells;
        for (std::size_t corner = 0; corner < 2 && corner + 2 < cells.size() && !entryOf(cells[0]);
             ++corner) {
            const std::size_t size = cells.size() - corner;
            bool isAlike = rows.size() - top - 1 <= size;
            for (std::size_t i = 0; isAlike && top + 1 + i < rows.size(); ++i) {
                const std::vector<std::string_view>& row = rows[top + 1 + i].cells;
                isAlike =
                    row[0] == cells[corner + i] && std::all_of(row.begin() + 1, row.end(), isEntry);
            }
            if (isAlike) {
                return MatrixLayout{top + 1, true, 1, size, true};
            }
        }
    }
    return std::nullopt;
}

// Titles and the size are narrower than the rows. Names differ from each other, as few entries do.
MatrixLayout layoutOfMatrix(const Opening& opening) {
    const std::vector<Opening::Row>& rows = opening.rows;
    if (const std::optional<MatrixLayout> labelled = labelledLayout(rows)) {
        return *labelled;
    }
    MatrixLayout layout;
    const std::size_t width = rows[rows.size() / 2].cells.size();
    const auto isTitle = [&](const auto& cells) {
        return cells.size() + 1 < width || (cells.size() == 1 && width > 1);
    };
    while (isTitle(rows[layout.firstRow].cells)) {
        ++layout.firstRow;
    }
    const std::vector<std::string_view>& top = rows[layout.firstRow].cells;
    const bool isEntries =
        std::ranges::all_of(top, [](auto cell) { return entryOf(cell).has_value(); });
    const bool countsUp =
        top.size() > 2 && integerId(top.back()) >= static_cast<std::int64_t>(top.size()) - 2 &&
        std::ranges::is_sorted(top, {}, integerId) && std::ranges::adjacent_find(top) == top.end();
    const bool startsNamedRow = width > 1 && top.size() == width && !top[0].empty() &&
                                !entryOf(top[0]) && std::all_of(top.begin() + 1, top.end(), isBit);
    layout.hasNamesAbove = (!isEntries && !startsNamedRow) || countsUp || top.size() < width;
    layout.firstRow += layout.hasNamesAbove ? 1 : 0;
    const bool isNamedBeside = top.size() < width || top[0].empty() ||
                               (layout.firstRow < rows.size() &&
                                (!entryOf(rows[layout.firstRow].cells[0]) ||
                                 (layout.hasNamesAbove && width > 1 &&
                                  rows[layout.firstRow].cells[0] == top[1] && !entryOf(top[0]))));
    layout.namesBeside = isNamedBeside ? 1 : 0;
    layout.size = width - layout.namesBeside;
    return layout;
}

} // namespace

bool isNonzero(const Cursor& cursor, std::string_view cell) {
    const std::optional<bool> entry = entryOf(cell);
    if (!entry && !isEntry(cell)) {
        cursor.refuse("the matrix holds " + quote(cell) + ", which is not a number");
    }
    return entry.value_or(false);
}

bool looksLikeMatrix(const Opening& opening) {
    if (opening.rows.empty()) {
        return false;
    }
    const MatrixLayout layout = layoutOfMatrix(opening);
    const auto rows = std::span(opening.rows).subspan(layout.firstRow);
    if (layout.isLabelledAlike) {
        return true;
    }
    bool areBits = true;
    bool isSymmetric = rows.size() > 2 && rows.size() <= layout.size;
    bool isDiagonalZero = rows.size() == std::min(layout.size, Opening::mostRows - layout.firstRow);
    std::size_t index = 0;
    for (const auto& [start, cells] : rows) {
        const auto entries = std::span(cells).subspan(layout.namesBeside);
        areBits = areBits && std::ranges::all_of(entries, isBit);
        isDiagonalZero =
            isDiagonalZero && index < entries.size() && entryOf(entries[index]) == false;
        for (std::size_t other = 0; other <= index && isSymmetric; ++other) {
            isSymmetric = entries.size() == layout.size && entryOf(entries[other]) &&
                          entries[other] == rows[other].cells[layout.namesBeside + index];
        }
        ++index;
    }
    // Edges between just 0 and 1, with a few columns more, would look the same but for their
    // number.
    const bool isSquare = rows.size() == layout.size;
    if (isSymmetric && layout.size > 3) {
        return true;
    }
    return !rows.empty() && (isSquare ? areBits || (isDiagonalZero && layout.size > 2)
                                      : layout.size > 3 && (areBits || isDiagonalZero));
}

Graph readMatrix(const Cursor& file, const Opening& opening) {
    const MatrixLayout layout = opening.rows.empty() ? MatrixLayout{} : layoutOfMatrix(opening);
    if (layout.firstRow == opening.rows.size()) {
        file.refuse("found no rows of a matrix");
    }
    Cursor cursor = opening.rows[layout.firstRow].start;
    Graph graph{GraphFormat::Matrix, declareVertices(cursor, layout.size, 0)};
    std::vector<std::string_view> names;
    if (layout.hasNamesAbove) {
        const std::vector<std::string_view>& top = opening.rows[layout.firstRow - 1].cells;
        names.assign(top.end() - static_cast<std::ptrdiff_t>(std::min(layout.size, top.size())),
                     top.end());
    }
    const std::string width = std::to_string(layout.size);
    Record record;
    std::size_t row = 0;
    for (cursor.skipToData(); !cursor.atEnd(); cursor.skipToData()) {
        const Cursor start = cursor;
        cursor.take(opening.dialect, record);
        if (record.usedWidth() == 0) {
            continue;
        }
        const std::size_t cells = layout.namesBeside + layout.size;
        if (row == layout.size || record.usedWidth() > cells || record.cells.size() < cells) {
            start.refuse(row == layout.size
                             ? "a matrix of " + width +
                                   " columns has as many rows, and this is one more"
                             : "the matrix has " + width +
                                   " columns, and this row does not; it may be cut short");
        }
        if (layout.namesBeside == 1 && !layout.hasNamesAbove) {
            names.push_back(record.cells[0]);
        } else if (layout.namesBeside == 1 && row < names.size() && record.cells[0] != names[row] &&
                   names[row] != "X" + std::string(record.cells[0])) {
            start.refuse("the row is named " + quote(record.cells[0]) + ", and its column " +
                         quote(names[row]));
        }
        for (std::size_t column = 0; column < layout.size; ++column) {
            if (isNonzero(start, record.cells[layout.namesBeside + column])) {
                graph.edges.push_back({static_cast<Vertex>(row), static_cast<Vertex>(column)});
            }
        }
        ++row;
    }
    if (row < layout.size) {
        cursor.refuse("the file is cut short: a matrix of " + width + " columns ends after " +
                      std::to_string(row) + " row(s)");
    }
    if (layout.hasNamesAbove || layout.namesBeside == 1) {
        const std::vector<Vertex> vertices = numberNames(names, graph.ids);
        if (graph.ids.count != layout.size) {
            opening.rows.front().start.refuse("the matrix's " + width +
                                              " vertices need as many different names");
        }
        for (Edge& edge : graph.edges) {
            edge = {vertices[edge.from], vertices[edge.to]};
        }
    }
    return graph;
}

} // namespace GpuLab::Files
