// The formats that declare their vertices, from 1, and their edges: Matrix Market, DIMACS and
// METIS.
#include <utility>

#include <fmt/format.h>

#include "formats.h"
#include "ids.h"

namespace GpuLab::Files {
namespace {

const Plan wordsPlan{{.hasQuotes = false}};

// What a format's line of sizes says, and the plan for the rows below it.
struct Sizes {
    std::uint64_t vertices = 0;
    std::uint64_t edges = 0;
    Plan plan = wordsPlan;

    void standOn(const Row& row) {
        plan.headerLine = row.line + 1;
        plan.dataLine = row.line + 2;
    }
};

std::uint64_t numberIn(const Row& row, std::size_t cell, const char* what, const BlockRows& rows) {
    std::uint64_t value = 0;
    if (!readDigits(row.cellAt(cell), value)) {
        rows.refuse(
            fmt::format("expected {}, and found {}", what,
                        cell < row.cells.size() ? quote(row.cells[cell]) : "the end of the line"));
    }
    return value;
}

Vertex vertexIn(const Row& row, std::size_t cell, const Sizes& sizes, const BlockRows& rows) {
    const std::uint64_t id = numberIn(row, cell, "a vertex", rows);
    if (id < 1 || id > sizes.vertices) {
        rows.refuse(fmt::format("vertex {} is out of range: the file declares 1 to {}", id,
                                sizes.vertices));
    }
    return static_cast<Vertex>(id - 1);
}

const Row& rowOfSizes(BlockRows& rows, const Reader& reader) {
    const Row* row = rows.next();
    if (row == nullptr) {
        reader.refuseEnd("the file ends before the line of its sizes");
    }
    return *row;
}

Graph declaredGraph(GraphFormat format, const Sizes& sizes, const Reader& reader) {
    if (sizes.vertices > maxVertices) {
        reader.refuse(
            sizes.plan.headerLine,
            fmt::format("{} vertices are more than the limit of 2^32 - 1", sizes.vertices));
    }
    detail::requireHostMemory(2 * sizeof(Vertex) * sizes.vertices,
                              fmt::format("{}:{}: a graph of {} vertices", reader.name(),
                                          sizes.plan.headerLine, sizes.vertices));
    return {format, {sizes.vertices, 1}};
}

void requireAll(const Reader& reader, std::uint64_t found, std::uint64_t declared,
                const char* things) {
    if (found < declared) {
        reader.refuseEnd(
            fmt::format("the file is cut short: it ends after {} of the {} {} that it declares",
                        found, declared, things));
    }
}

std::string beyond(std::uint64_t declared, const char* things) {
    return fmt::format("there are more {} than the {} that the file declares", things, declared);
}

struct Records {
    std::vector<Edge> edges;
    std::uint64_t count = 0;
};

// Reads up to `most` records, a row each, and returns their count. parse(row, rows, records) adds a
// row's edges, and returns whether it is a record. place(edges, before) sees a block's edges, and
// the count of the records before them.
template <class Parse, class Place>
std::uint64_t scanRecords(Reader& reader, const Plan& plan, std::uint64_t most,
                          const std::string& tooMany, Graph& graph, Parse parse, Place place) {
    const auto parseUpTo = [&](std::uint64_t room, BlockRows& rows, Records& records) {
        records.edges.clear();
        records.count = 0;
        while (const Row* row = rows.next()) {
            records.count += parse(*row, rows, records) ? 1 : 0;
            if (records.count > room && row->kind != Row::Kind::Blank) {
                rows.refuse(tooMany);
            }
        }
    };
    std::uint64_t count = 0;
    reader.scan<Records>(
        plan, [&](BlockRows& rows, Records& records) { parseUpTo(UINT64_MAX, rows, records); },
        [&](BlockRows& rows, Records& records) {
            if (const std::uint64_t room = most - count; records.count > room) {
                rows.restart();
                parseUpTo(room, rows, records); // To find the line.
                rows.skip(Skip::Blank, std::exchange(records.count, room) - room);
            }
            place(records.edges, count);
            reader.append(graph.edges, records.edges);
            count += records.count;
        });
    return count;
}

void leaveInPlace(std::vector<Edge>&, std::uint64_t) {}

std::string bannerOf(const Reader& reader) {
    const std::string_view text = reader.opening().text();
    const std::string_view rest =
        text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    return foldName(trim(rest.substr(0, std::min<std::size_t>(rest.find_first_of("\r\n"), 200))));
}

// A dense matrix, column by column. Of a symmetric one, just the lower triangle.
void readArrayEntries(Reader& reader, const Sizes& sizes, const std::string& banner, Graph& graph) {
    const std::uint64_t size = sizes.vertices;
    const bool isWhole = banner.ends_with(" general");
    const std::uint64_t skip = banner.ends_with(" skew-symmetric") ? 1 : 0;
    const std::uint64_t declared = isWhole ? size * size : size * (size + 1 - 2 * skip) / 2;
    const auto firstRowOf = [&](std::uint64_t column) { return isWhole ? 0 : column + skip; };
    std::uint64_t column = 0;
    std::uint64_t entriesBefore = 0; // That column.
    const std::uint64_t found = scanRecords(
        reader, sizes.plan, declared, beyond(declared, "entries"), graph,
        [](const Row& row, const BlockRows& rows, Records& records) {
            if (std::ranges::count_if(row.cells, [&](auto part) { return isEdgeIn(part, rows); }) >
                0) {
                records.edges.push_back({static_cast<Vertex>(records.count), 0});
            }
            return true;
        },
        [&](std::vector<Edge>& edges, std::uint64_t before) {
            for (Edge& edge : edges) {
                const std::uint64_t entry = before + edge.from;
                for (; entry - entriesBefore >= size - firstRowOf(column); ++column) {
                    entriesBefore += size - firstRowOf(column);
                }
                edge = {static_cast<Vertex>(firstRowOf(column) + entry - entriesBefore),
                        static_cast<Vertex>(column)};
            }
        });
    requireAll(reader, found, declared, "entries");
}

// The line "p", which only comments come before.
const Row* problemLineOf(BlockRows& rows) {
    const Row* row = rows.next();
    while (row != nullptr && row->cells[0].starts_with('c')) {
        row = rows.next();
    }
    return row != nullptr && row->cells[0] == "p" ? row : nullptr;
}

// 0 if, and nearly only if, each edge is there in both directions. Those of several lists add up.
std::uint64_t imbalanceOf(const std::vector<Edge>& edges) {
    std::uint64_t sum = 0;
    for (const auto& [from, to] : edges) {
        sum += mixBits(std::uint64_t{from} << 32 | to) - mixBits(std::uint64_t{to} << 32 | from);
    }
    return sum;
}

struct MetisSizes : Sizes {
    std::uint64_t vertexWeights = 0;
    bool hasEdgeWeights = false;

    explicit MetisSizes(const Reader& reader) {
        BlockRows rows = reader.openingRows(wordsPlan);
        const Row& row = rowOfSizes(rows, reader);
        vertices = numberIn(row, 0, "the number of vertices", rows);
        edges = numberIn(row, 1, "the number of edges", rows);
        // Its digits say whether there are vertex sizes, vertex weights and edge weights.
        const std::uint64_t kinds =
            row.cells.size() > 2 ? numberIn(row, 2, "METIS's fmt", rows) : 0;
        const std::uint64_t ncon =
            row.cells.size() > 3 ? numberIn(row, 3, "METIS's ncon", rows) : 0;
        if (kinds > 111 || kinds % 10 > 1 || kinds / 10 % 10 > 1 || row.cells.size() > 4) {
            rows.refuse("expected METIS's header: vertices, edges, and perhaps fmt and ncon");
        }
        vertexWeights = kinds / 100 + kinds / 10 % 10 * std::max<std::uint64_t>(ncon, 1);
        hasEdgeWeights = kinds % 10 == 1;
        standOn(row);
        plan.keepsBlankRows = true;
    }

    // A vertex's row. Its number is within the block.
    bool operator()(const Row& row, const BlockRows& rows, Records& records) const {
        if (row.kind == Row::Kind::Blank) {
            return true;
        }
        std::size_t cell = 0;
        for (; cell < vertexWeights; ++cell) {
            numberIn(row, cell, "a vertex's weight", rows);
        }
        for (; cell < row.cells.size(); cell += hasEdgeWeights ? 2 : 1) {
            records.edges.push_back(
                {static_cast<Vertex>(records.count), vertexIn(row, cell, *this, rows)});
        }
        if (cell > row.cells.size()) {
            rows.refuse("an edge has no weight; the file may be cut short");
        }
        return true;
    }
};

} // namespace

bool looksLikeMatrixMarket(const Reader& reader) {
    const std::string banner = bannerOf(reader);
    return banner.starts_with("%%matrixmarket") || banner.starts_with("%matrixmarket");
}

Graph readMatrixMarket(Reader& reader) {
    const std::string banner = bannerOf(reader);
    BlockRows head = reader.openingRows(wordsPlan);
    const Row& top = rowOfSizes(head, reader);
    Sizes sizes{numberIn(top, 0, "the number of rows", head)};
    sizes.standOn(top);
    if (const std::uint64_t columns = numberIn(top, 1, "the number of columns", head);
        columns != sizes.vertices) {
        head.refuse(fmt::format("a graph's matrix is square, and this is {} by {}", sizes.vertices,
                                columns));
    }
    Graph graph = declaredGraph(GraphFormat::MatrixMarket, sizes, reader);
    if (banner.find(" array") != nowhere) {
        readArrayEntries(reader, sizes, banner, graph);
        return graph;
    }
    sizes.edges = numberIn(top, 2, "the number of entries", head);
    const bool hasValues =
        banner.find(" coordinate ") != nowhere && banner.find(" pattern") == nowhere;
    const std::uint64_t found = scanRecords(
        reader, sizes.plan, sizes.edges, beyond(sizes.edges, "entries"), graph,
        [&](const Row& row, const BlockRows& rows, Records& records) {
            const Edge edge{vertexIn(row, 0, sizes, rows), vertexIn(row, 1, sizes, rows)};
            if (hasValues && row.cells.size() < 3) {
                rows.refuse("the entry has no value; the file may be cut short");
            }
            // A stored 0 is an edge, but NaN and inf are not.
            if (!hasValues || row.cells[2].empty() || row.cells[2].back() <= '9' ||
                isEdgeEntry(row.cells[2]) != false) {
                records.edges.push_back(edge);
            }
            return true;
        },
        leaveInPlace);
    requireAll(reader, found, sizes.edges, "entries");
    graph.dropped = found - graph.edges.size();
    return graph;
}

// "c d" may be an edge between two names, so only the line "p" tells.
bool looksLikeDimacs(const Reader& reader) {
    BlockRows rows = reader.openingRows(wordsPlan);
    const Row* row = problemLineOf(rows);
    return row != nullptr && !integerId(row->cellAt(1)) && integerId(row->cellAt(2)) &&
           integerId(row->cellAt(3));
}

Graph readDimacs(Reader& reader) {
    BlockRows head = reader.openingRows(wordsPlan);
    const Row* top = problemLineOf(head);
    if (top == nullptr) {
        head.refuse("expected the line \"p\", with the sizes");
    }
    Sizes sizes{numberIn(*top, 2, "the number of vertices", head),
                numberIn(*top, 3, "the number of edges", head)};
    sizes.standOn(*top);
    Graph graph = declaredGraph(GraphFormat::Dimacs, sizes, reader);
    while ((top = head.next()) != nullptr && top->cells[0] != "a") {
    }
    const bool hasArcs = top != nullptr;
    const bool hasWeights = hasArcs && top->cells.size() > 3;

    // Colouring problems may count an edge once and list it both ways.
    const std::uint64_t found = scanRecords(
        reader, wordsPlan, (hasArcs ? 1 : 2) * sizes.edges, beyond(sizes.edges, "edges"), graph,
        [&](const Row& row, BlockRows& rows, Records& records) {
            const std::string_view kind = row.cells[0];
            // PACE's kind of the format has no letter before an edge.
            const std::size_t first = kind == "a" || kind == "e" ? 1 : 0;
            if (first == 1 || (!kind.empty() && isDigit(kind[0]))) {
                records.edges.push_back(
                    {vertexIn(row, first, sizes, rows), vertexIn(row, first + 1, sizes, rows)});
                if (hasWeights && kind == "a" && row.cells.size() < 4) {
                    rows.refuse("the arc has no weight; the file may be cut short");
                }
                return true;
            }
            if (kind == "p") {
                rows.requireTurn();
            }
            const bool isHeader =
                kind == "n" || kind == "v" ||
                (kind == "p" && rows.firstLine() + row.line == sizes.plan.headerLine);
            if (!isHeader && !kind.starts_with('c')) {
                rows.refuse(quote(kind) + " starts no line of DIMACS here");
            }
            rows.skip(isHeader ? Skip::Header : Skip::Comment);
            return false;
        },
        leaveInPlace);
    requireAll(reader, found, sizes.edges, "edges");
    if (found != sizes.edges && found != 2 * sizes.edges) {
        reader.refuseEnd(fmt::format(
            "there are {} edges, which is neither the {} declared nor each of them both ways",
            found, sizes.edges));
    }
    return graph;
}

// METIS has no mark of its own, so the opening is tried as it.
bool looksLikeMetis(const Reader& reader) {
    Records records;
    try {
        const MetisSizes sizes(reader);
        BlockRows rows = reader.openingRows(sizes.plan);
        std::size_t width = 0;
        bool isRagged = false;
        for (; const Row* row = rows.next(); ++records.count) {
            if (row->kind == Row::Kind::Cells) {
                if (records.count >= sizes.vertices) {
                    rows.refuse(beyond(sizes.vertices, "vertices"));
                }
                width = width == 0 ? row->cells.size() : width;
                isRagged |= row->cells.size() != width;
                sizes(*row, rows, records);
            }
        }
        const bool meetsCounts = records.edges.size() == 2 * sizes.edges &&
                                 (sizes.edges > 0 || records.count >= sizes.vertices);
        if (reader.opening().isLast ? meetsCounts && imbalanceOf(records.edges) == 0 : isRagged) {
            return true;
        }
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): it may be broken, and still METIS
    }
    // By chance, the vertices before the last would not list each other both ways.
    const Vertex last = records.edges.empty() ? 0 : records.edges.back().from;
    std::erase_if(records.edges, [&](const Edge& edge) {
        return std::max(edge.from, edge.to) >= last || edge.from == edge.to;
    });
    return records.edges.size() >= 4 && imbalanceOf(records.edges) == 0;
}

Graph readMetis(Reader& reader) {
    const MetisSizes sizes(reader);
    Graph graph = declaredGraph(GraphFormat::Metis, sizes, reader);
    std::uint64_t neighbours = 0;
    std::uint64_t imbalance = 0;
    const std::uint64_t found =
        scanRecords(reader, sizes.plan, sizes.vertices, beyond(sizes.vertices, "vertices"), graph,
                    sizes, [&](std::vector<Edge>& edges, std::uint64_t before) {
                        neighbours += edges.size();
                        for (Edge& edge : edges) {
                            edge.from += static_cast<Vertex>(before);
                        }
                        imbalance += imbalanceOf(edges);
                        std::erase_if(edges, [](const Edge& edge) { return edge.from > edge.to; });
                    });
    // Editors drop the last empty lines, which are vertices without edges.
    const bool hasAllEdges = neighbours == 2 * sizes.edges;
    if (!hasAllEdges || sizes.edges == 0 || imbalance != 0) {
        requireAll(reader, found, sizes.vertices, "vertices");
    }
    if (!hasAllEdges || imbalance != 0) {
        reader.refuse(sizes.plan.headerLine,
                      hasAllEdges
                          ? "METIS lists each edge at both its ends, and this file does not"
                          : fmt::format("{} edges need twice as many neighbours, and the file "
                                        "lists {}; it may be cut short",
                                        sizes.edges, neighbours));
    }
    return graph;
}

} // namespace GpuLab::Files
