// An adjacency matrix is a square table, perhaps with names above and beside it.
#include <fmt/format.h>

#include "formats.h"
#include "ids.h"

namespace GpuLab::Files {
namespace {

bool isBit(std::string_view cell) {
    const std::optional<bool> entry = isEdgeEntry(cell);
    return entry && !cell.empty() && (!*entry || isWord(cell, "true") || integerId(cell) == 1);
}

// Such as 0, 1, 2, 3, which pandas writes above the columns.
bool rises(std::span<const std::string_view> cells) {
    return cells.size() > 2 && integerId(cells.back()) >= std::ssize(cells) - 2 &&
           std::ranges::is_sorted(cells, {}, integerId) &&
           std::ranges::adjacent_find(cells) == cells.end();
}

struct Square {
    std::vector<std::string> names; // Above the columns.
    std::size_t namesBeside = 0;    // 1 if the first column is names.
    std::size_t size = 0;
    bool hasEmptyEntries = false;       // A row of separators alone is then a vertex with no edges.
    std::vector<const SampleRow*> rows; // The first of them.
    std::uint64_t dataLine;

    explicit Square(Reader& reader)
        : rows(reader.layout().data), dataLine(reader.layout().dataLine) {
        const Layout& layout = reader.layout();
        if (rows.empty()) {
            return;
        }
        if (layout.hasHeader()) {
            std::ranges::transform(layout.columns, std::back_inserter(names), &TableColumn::name);
        } else if (!reader.options().headerLine && rows.size() > 1 && rises(rows[0]->cells)) {
            names.assign(rows[0]->cells.begin(), rows[0]->cells.end());
            dataLine = rows[0]->line + 1;
            rows.erase(rows.begin());
        }
        const std::string_view corner = rows[0]->cells[0];
        const bool isNamedBeside =
            !isEdgeEntry(corner) ||
            (names.size() > 1 && (names[0].empty() || (corner == names[1] && !isNumber(names[0]))));
        namesBeside = isNamedBeside ? 1 : 0;
        names.erase(names.begin(), names.begin() + (isNamedBeside && !names.empty() ? 1 : 0));
        size = names.empty() ? std::max(layout.usedWidth, namesBeside) - namesBeside : names.size();
        hasEmptyEntries = !isNamedBeside && std::ranges::any_of(rows, [](const SampleRow* row) {
            return row->filledCount() < row->usedWidth();
        });
        if (hasEmptyEntries) {
            takeEmptyRows(layout);
        }
    }

    void takeEmptyRows(const Layout& layout) {
        rows.clear();
        for (const SampleRow& row : layout.sample.rows) {
            if (row.kind != Row::Kind::Comment && row.cells.size() >= size &&
                (row.line >= dataLine || (names.empty() && row.isFiller()))) {
                rows.push_back(&row);
            }
        }
        size = names.empty() && rows.size() >= layout.sample.width ? layout.sample.width : size;
        while (rows.size() > size && rows.back()->isFiller()) {
            rows.pop_back();
        }
        dataLine = rows.empty() ? dataLine : std::min<std::uint64_t>(dataLine, rows[0]->line);
    }

    std::string_view entry(std::size_t row, std::size_t column) const {
        const std::vector<std::string_view>& cells = rows[row]->cells;
        return namesBeside + column < cells.size() ? cells[namesBeside + column] : "no entry";
    }
};

struct MatrixRows {
    std::vector<Edge> edges; // From rows within the block.
    // Each row's line and first cell.
    std::vector<std::pair<std::uint32_t, std::string_view>> starts;
};

} // namespace

std::optional<bool> isEdgeEntry(std::string_view cell) {
    if (cell.size() == 1 && isDigit(cell[0])) {
        return cell[0] != '0';
    }
    if (isNumber(cell)) {
        return cell.substr(0, cell.find_first_of("eEdD")).find_first_of("123456789") != nowhere;
    }
    return isTruth(cell) || cell == "-" || isMissing(cell) ? std::optional(isWord(cell, "true"))
                                                           : std::nullopt;
}

bool isEdgeIn(std::string_view cell, const BlockRows& rows) {
    const std::optional<bool> isEdge = isEdgeEntry(cell);
    if (!isEdge) {
        rows.refuse("the matrix holds " + quote(cell) + ", which is not a number");
    }
    return *isEdge;
}

bool looksLikeMatrix(Reader& reader) {
    constexpr std::size_t mostJudged = 60;
    const Square square(reader);
    const std::size_t size = square.size;
    const std::size_t count = square.rows.size();
    const std::size_t judged = std::min(count, mostJudged);
    // pandas numbers both the rows and the two columns of an edge list.
    bool isLabelledAlike = square.namesBeside == 1 && count > 1 && square.names.size() > 1 &&
                           (square.names.size() > 2 || !isNumber(square.names[0]));
    bool areBits = true;
    bool isSymmetric = count > 2 && count <= size;
    bool isDiagonalEmpty =
        judged == std::min(size, mostJudged) || (!reader.opening().isLast && count <= size);
    for (std::size_t row = 0; row < judged; ++row) {
        isLabelledAlike &=
            row >= square.names.size() || square.rows[row]->cells[0] == square.names[row];
        isDiagonalEmpty &= isEdgeEntry(square.entry(row, row)) == false;
        for (std::size_t column = 0; column < std::min(size, 4 * mostJudged); ++column) {
            const std::string_view entry = square.entry(row, column);
            areBits &= isBit(entry);
            isLabelledAlike &= isEdgeEntry(entry).has_value() || entry == "no entry";
            isSymmetric &=
                column > row || (isEdgeEntry(entry) && entry == square.entry(column, row));
        }
    }
    // Edges between just 0 and 1, with a few columns more, would look the same but for their
    // number.
    return count > 0 && size > 0 &&
           (isLabelledAlike || (size > 3 && (isSymmetric || areBits || isDiagonalEmpty)) ||
            (count == size && (areBits || (isDiagonalEmpty && size > 2))));
}

Graph readMatrix(Reader& reader) {
    Square square(reader);
    if (square.rows.empty()) {
        reader.refuseEnd("found no rows of a matrix");
    }
    const std::size_t size = square.size;
    const std::size_t width = square.namesBeside + size;
    const bool hasNamesAbove = !square.names.empty();
    Plan plan = reader.planOfLayout();
    plan.dataLine = square.dataLine;
    plan.keepsBlankRows = square.hasEmptyEntries;

    const auto parse = [&](BlockRows& rows, MatrixRows& part) {
        part.edges.clear();
        part.starts.clear();
        while (const Row* row = rows.next()) {
            if (row->kind == Row::Kind::Blank && row->cells.size() < width) {
                rows.skip(Skip::Blank);
                continue;
            }
            if (row->usedWidth() > width || row->cells.size() < width) {
                rows.refuse(fmt::format(
                    "the matrix has {} columns, and this row does not; it may be cut short", size));
            }
            for (Vertex column = 0; column < size; ++column) {
                if (isEdgeIn(row->cells[square.namesBeside + column], rows)) {
                    part.edges.push_back({static_cast<Vertex>(part.starts.size()), column});
                }
            }
            const bool isBlank = row->kind == Row::Kind::Blank;
            part.starts.emplace_back(row->line, isBlank ? std::string_view() : row->cells[0]);
        }
    };
    Graph graph{GraphFormat::Matrix, {size}};
    std::size_t count = 0;
    reader.scan<MatrixRows>(plan, parse, [&](BlockRows& rows, MatrixRows& part) {
        for (Edge& edge : part.edges) {
            edge.from += static_cast<Vertex>(count);
        }
        for (const auto& [line, first] : part.starts) {
            if (count == size && first.data() == nullptr) {
                rows.skip(Skip::Blank);
                continue;
            }
            if (count == size) {
                reader.refuse(
                    rows.firstLine() + line,
                    fmt::format("a matrix of {} columns has as many rows, and this is one more",
                                size));
            }
            const std::string name = unescape(first);
            if (square.namesBeside == 1 && !hasNamesAbove) {
                square.names.push_back(name);
            } else if (square.namesBeside == 1 && name != square.names[count] &&
                       "X" + name != square.names[count]) { // R puts X before a number.
                reader.refuse(rows.firstLine() + line, "the row is named " + quote(name) +
                                                           ", and its column " +
                                                           quote(square.names[count]));
            }
            ++count;
        }
        reader.append(graph.edges, part.edges);
    });
    if (count < size) {
        reader.refuseEnd(fmt::format(
            "the file is cut short: a matrix of {} columns ends after {} row(s)", size, count));
    }
    if (square.names.empty()) {
        return graph;
    }

    IdTable table(reader.name());
    IdBatch loops;
    for (const std::string& name : square.names) {
        if (!name.empty()) {
            loops.addCopy(name);
            loops.addCopy(name);
        }
    }
    table.lookUp(loops);
    graph.ids = table.finish(loops.edges);
    if (graph.ids.count != size) {
        reader.refuse(plan.headerLine,
                      fmt::format("the matrix's {} vertices need as many different names", size));
    }
    for (Edge& edge : graph.edges) {
        edge = {loops.edges[edge.from].from, loops.edges[edge.to].from};
    }
    return graph;
}

} // namespace GpuLab::Files
