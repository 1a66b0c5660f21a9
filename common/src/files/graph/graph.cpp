// Which format a graph file has.
#include <algorithm>
#include <cmath>

#include <gpulab/error.h>
#include <gpulab/files/npy.h>

#include "../table/names.h"
#include "ids.h"

namespace GpuLab::Files {
namespace {

// Rows of two ends, or two rows of them; or a square matrix.
template <class T>
Graph graphOfArray(const std::vector<T>& values, const std::vector<std::size_t>& shape,
                   const std::string& name, std::optional<GraphFormat> format) {
    if constexpr (!isComplex<T>) {
        const bool isTable = shape.size() == 2;
        if (isTable && shape[0] == shape[1] &&
            (format ? format == GraphFormat::Matrix : shape[0] != 2)) {
            Graph graph{GraphFormat::Matrix, {shape[0]}};
            for (std::size_t i = 0; i < values.size(); ++i) {
                if (values[i] != 0) {
                    graph.edges.push_back(
                        {static_cast<Vertex>(i / shape[0]), static_cast<Vertex>(i % shape[0])});
                }
            }
            return graph;
        }
        if (isTable && (shape[0] == 2 || shape[1] == 2) &&
            (format ? format == GraphFormat::EdgeList : shape[0] != shape[1])) {
            std::vector<std::int64_t> ids(values.size());
            for (std::size_t i = 0; i < ids.size(); ++i) {
                const auto real = static_cast<double>(values[i]);
                if (!(std::abs(real) < 0x1p63) || real != std::floor(real)) {
                    throw InputError(name + ": element " + std::to_string(i) +
                                     " is no 64-bit integer, and so no vertex");
                }
                ids[i] = static_cast<std::int64_t>(
                    values[i]); // NOLINT(bugprone-signed-char-misuse): int8
            }
            Graph graph;
            const std::vector<Vertex> ends = numberIntegers(ids, graph.ids);
            graph.edges.resize(ends.size() / 2);
            for (std::size_t i = 0; i < graph.edges.size(); ++i) {
                graph.edges[i] = shape[1] == 2 ? Edge{ends[2 * i], ends[2 * i + 1]}
                                               : Edge{ends[i], ends[shape[1] + i]};
            }
            return graph;
        }
    }
    throw InputError(name + ": a graph's array is real, and either square or m by 2; if it is "
                            "both, choose with --format");
}

bool startsAsMatrixMarket(Cursor cursor) {
    while (!cursor.atEnd() && cursor.peekLine().empty()) {
        cursor.skipLine();
    }
    const std::string line = foldName(cursor.peekLine().substr(0, 40));
    return line.starts_with("%%matrixmarket") || line.starts_with("%matrixmarket");
}

// "c d" may be an edge between two names, so only the line "p" tells.
bool startsAsDimacs(Cursor cursor) {
    for (cursor.skipToData(); !cursor.atEnd() && cursor.peek() == 'c'; cursor.skipToData()) {
        cursor.skipLine();
    }
    return !cursor.atEnd() && cursor.word() == "p" && !integerId(cursor.word()) &&
           integerId(cursor.word()) && integerId(cursor.word());
}

// Whether the vertices read so far, but for the last, list each other both ways, as by chance they
// would not.
bool startsSymmetric(const std::vector<Edge>& edges) {
    const auto some = std::span(edges).first(std::min<std::size_t>(edges.size(), 1 << 20));
    std::uint64_t imbalance = 0;
    std::size_t count = 0;
    for (const Edge& edge : some) {
        if (std::max(edge.from, edge.to) < some.back().from && edge.from != edge.to) {
            imbalance += imbalanceOf(edge);
            ++count;
        }
    }
    return count >= 4 && imbalance == 0;
}

// METIS has no mark of its own, and must be tried.
std::optional<Graph> readIfMetis(const Cursor& file, const Opening& opening) {
    const auto isCounts = [](const Opening::Row& row) {
        return std::ranges::all_of(row.cells,
                                   [](auto cell) { return std::ranges::all_of(cell, isDigit); });
    };
    if (opening.rows.empty() ||
        (opening.dialect.separator != blanks && opening.dialect.separator != '\t') ||
        !isCounts(opening.rows[0])) {
        return std::nullopt;
    }
    const bool isNamedSo = file.name().ends_with(".graph") || file.name().ends_with(".metis");
    Graph graph;
    try {
        readMetis(file, graph);
    } catch (const InputError& error) {
        if (isNamedSo || startsSymmetric(graph.edges)) {
            throw InputError(error.what() + std::string(" (read as METIS; --format changes that)"));
        }
        return std::nullopt;
    }
    if (!isNamedSo && std::ranges::all_of(opening.rows, [](const Opening::Row& row) {
            return row.cells.size() == 2;
        })) {
        graph.notes.push_back(
            file.name() +
            ": read as METIS, whose counts it meets; --format edges reads an edge list");
    }
    return graph;
}

// Notations that would pass for an edge list with odd names.
void refuseOtherNotations(Cursor cursor) {
    cursor.skipToData();
    const std::string_view line = cursor.peekLine();
    const bool isLink = line.starts_with("<http");
    if ((line.find_first_of("<{[(*|") == 0 && !isLink) || line.ends_with('{') ||
        line.starts_with("graph [")) {
        cursor.refuse(quote(line) +
                      " looks like XML, JSON, DOT, GML, Pajek, Markdown or a printed list, which "
                      "are not read; "
                      "save the graph as an edge list, or say that it is one with --format edges");
    }
}

bool describesList(const GraphOptions& options) {
    return options.headerLine || !options.from.empty() || !options.to.empty();
}

void refuseListOptions(const GraphOptions& options, const std::string& name) {
    if (describesList(options)) {
        throw InputError(
            name + ": --header, --from and --to are for edge lists in text, and this is not one");
    }
}

Graph readCells(const Cursor& file, const GraphOptions& options) {
    const Opening opening = openingOf(file, options);
    const bool isChosen = options.format || describesList(options);
    if (options.format == GraphFormat::Matrix) {
        return readMatrix(file, opening);
    }
    if (!isChosen && looksLikeMatrix(opening)) {
        if (opening.rows.size() == 2 && opening.rows[0].cells.size() == 2 &&
            integerId(opening.rows[0].cells[0])) {
            file.refuse("this may be two edges or a matrix of two vertices; choose with --format");
        }
        Graph graph = readMatrix(file, opening);
        if (graph.ids.count <= 3) {
            graph.notes.push_back(
                file.name() + ": read as an adjacency matrix; --format edges reads an edge list");
        }
        return graph;
    }
    std::optional<Graph> metis = isChosen ? std::nullopt : readIfMetis(file, opening);
    return metis ? std::move(*metis) : readEdgeList(file, opening, options);
}

} // namespace

Graph parseGraph(std::string bytes, const std::string& name, const GraphOptions& options) {
    if (isNpy(bytes)) {
        refuseListOptions(options, name);
        const Array array = parseNpy(bytes, name);
        return std::visit(
            [&](const auto& values) {
                return graphOfArray(values, array.shape, name, options.format);
            },
            array.values);
    }
    unsigned char unusual = 0;
    for (const char byte : bytes) {
        unusual |= static_cast<unsigned char>(
            byte < '\t' || byte > '~' || (byte > '\r' && byte < ' ') ? 1 : 0);
    }
    if (unusual != 0) {
        bytes = decodeText(bytes, name);
    }
    if (!bytes.empty() && !isLineEnd(bytes.back())) {
        bytes += '\n';
    }

    const Cursor file(bytes, name, options.hasComments);
    const std::optional<GraphFormat> format =
        options.format               ? options.format
        : startsAsMatrixMarket(file) ? std::optional(GraphFormat::MatrixMarket)
        : startsAsDimacs(file)       ? std::optional(GraphFormat::Dimacs)
                                     : std::nullopt;
    if (format && format != GraphFormat::EdgeList) {
        refuseListOptions(options, name);
    }
    if (format == GraphFormat::MatrixMarket) {
        return readMatrixMarket(file);
    }
    if (format == GraphFormat::Dimacs) {
        return readDimacs(file);
    }
    if (format == GraphFormat::Metis) {
        Graph graph;
        readMetis(file, graph);
        return graph;
    }
    if (!format) {
        refuseOtherNotations(file);
    }
    return readCells(file, options);
}

} // namespace GpuLab::Files
