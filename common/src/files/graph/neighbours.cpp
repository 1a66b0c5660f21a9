// In an adjacency list, and in SIF, a row's first cell is joined to the others.
#include <utility>

#include <fmt/format.h>

#include "ends.h"
#include "formats.h"

namespace GpuLab::Files {
namespace {

bool hasTabBetweenCells(const Reader& reader) {
    Splitter lines(reader.opening().text(),
                   {noSeparator, reader.options().hasComments, false, false});
    while (lines.next()) {
        const Row& row = lines.row();
        if (row.kind == Row::Kind::Cells && row.cells[0].find('\t') != nowhere) {
            return true;
        }
    }
    return false;
}

// Rows of any length leave a header only its words to show by.
bool headsNeighbours(const Row& row) {
    constexpr std::array words{"node", "vertex", "neighbors", "neighbours"};
    const auto isUsual = [&](auto cell) { return std::ranges::count(words, foldName(cell)) > 0; };
    return namedEnds(row.cells) || isUsual(row.cells[0]) || isUsual(row.cellAt(1));
}

// SIF is parted by tabs if it has any.
Plan planOfNeighbours(Reader& reader, bool isSif) {
    const Layout& layout = reader.layout();
    const TextOptions& options = reader.options();
    Plan plan{{layout.dialect.separator, options.hasComments}};
    if (!options.separator && (isSif || plan.dialect.separator == noSeparator)) {
        plan.dialect.separator = hasTabBetweenCells(reader) ? '\t' : blanks;
    }
    BlockRows rows = reader.openingRows(plan);
    const Row* first = rows.next();
    if (options.headerLine) {
        plan.headerLine = *options.headerLine;
        plan.dataLine = plan.headerLine + 1;
    } else if (first != nullptr && headsNeighbours(*first)) {
        plan.headerLine = first->line + 1;
        plan.dataLine = plan.headerLine + 1;
        plan.header = first->cells;
        reader.note("took " + quote(first->text) + " as the header; --header changes that",
                    plan.headerLine);
    }
    return plan;
}

struct Neighbours {
    IdBatch edges;
    IdBatch loners; // As loops.
};

void addNeighbours(const Row& row, bool isSif, DecimalMark mark, BlockRows& rows,
                   Neighbours& part) {
    std::vector<std::string_view> cells(row.cells.begin(), row.cells.end());
    if (isSif && row.usedWidth() == 2) {
        rows.refuse(quote(row.text) + " has a source and an interaction, but no target");
    }
    // "a: b, c" and "a: b c".
    const std::size_t colon = isSif || row.isQuoted(cells[0]) ? nowhere
                              : cells[0].ends_with(':')       ? cells[0].size() - 1
                                                              : cells[0].find(": ");
    if (colon != nowhere) {
        cells.insert(cells.begin() + 1, trim(cells[0].substr(colon + 1)));
        cells[0] = trim(cells[0].substr(0, colon));
    } else if (cells.size() > 1 && (isSif || isArrow(cells[1]))) {
        cells[1] = "";
    }
    if (cells[0].empty() || isSheetError(cells[0])) {
        rows.sight(Sight::Missing, "");
        return;
    }
    const std::size_t before = part.edges.edges.size();
    for (const std::string_view cell : cells) {
        if (cell.empty() || isSheetError(cell)) {
            continue;
        }
        if (!isSif && !row.isQuoted(cell) && cell[0] != '(') {
            if (cell.find_first_of(",;|[]{}") != nowhere) {
                rows.refuse(quote(cell) + " is no single vertex; part all of a row's cells with "
                                          "one separator, and quote a name that holds another");
            }
            if (cell.find_first_of(" :>") != nowhere || isMissing(cell)) {
                rows.sight(Sight::Name, cell);
            }
        }
        if (cell.data() != cells[0].data()) {
            addEnd(row, cells[0], mark, rows, part.edges);
            addEnd(row, cell, mark, rows, part.edges);
        }
    }
    if (part.edges.edges.size() == before) {
        addEnd(row, cells[0], mark, rows, part.loners);
        addEnd(row, cells[0], mark, rows, part.loners);
    }
}

// A first row of the only names among integers is likely a header.
void doubtFirstNeighbours(Reader& reader, const Plan& plan, const Graph& graph) {
    BlockRows rows = reader.openingRows(plan);
    const Row* first = rows.next();
    const auto names =
        std::ranges::count_if(graph.ids.names, [](auto& id) { return !integerId(id); });
    if (first != nullptr && !plan.hasHeader() && !reader.options().headerLine && names > 0 &&
        std::cmp_less_equal(names, first->cells.size()) && std::cmp_less(names, graph.ids.count) &&
        !startsLikeValue(first->cells[0])) {
        reader.note(fmt::format("took {} as vertices; if it is a header, skip it with --header {}",
                                quote(first->text), first->line + 1),
                    first->line + 1);
    }
}

} // namespace

Graph readNeighbours(Reader& reader, GraphFormat format) {
    const bool isSif = format == GraphFormat::Sif;
    IdTable ids(reader.name());
    Graph graph{format};
    std::vector<Edge> loners;
    const Plan plan = planOfNeighbours(reader, isSif);
    reader.scan<Neighbours>(
        plan,
        [&](BlockRows& rows, Neighbours& part) {
            part.edges.clear();
            part.loners.clear();
            while (const Row* row = rows.next()) {
                addNeighbours(*row, isSif, reader.options().mark, rows, part);
            }
            ids.lookUp(part.edges);
            ids.lookUp(part.loners);
        },
        [&](BlockRows&, Neighbours& part) {
            reader.append(graph.edges, part.edges.edges);
            reader.append(loners, part.loners.edges);
        });
    reader.append(graph.edges, loners);
    graph.ids = ids.finish(graph.edges);
    graph.edges.resize(graph.edges.size() - loners.size());
    graph.dropped = reader.sighting(Sight::Missing).count;
    reader.noteSighting(Sight::Name, "took {0} as one vertex's name");
    reader.noteSighting(Sight::Grouped, decimalIdNote);
    doubtFirstNeighbours(reader, plan, graph);
    return graph;
}

} // namespace GpuLab::Files
