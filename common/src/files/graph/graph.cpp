// Which format a graph file has, and graphs in .npy.
#include <gpulab/detail/parallel.h>
#include <gpulab/files/npy.h>

#include "formats.h"
#include "ids.h"

namespace GpuLab::Files {
namespace {

constexpr const char* notAnEdgeList =
    ": --header, --from and --to are for edge lists in text, and this is not one";

template <class T>
Graph graphOfSquare(const std::vector<T>& values, std::size_t size) {
    Graph graph{GraphFormat::Matrix, {size}};
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i] != 0 && std::isfinite(static_cast<double>(values[i]))) {
            graph.edges.push_back({static_cast<Vertex>(i / size), static_cast<Vertex>(i % size)});
        }
    }
    return graph;
}

// Rows of two ends, or two rows of them.
template <class T>
Graph graphOfPairs(const std::vector<T>& values, bool isByRow, const std::string& name) {
    Graph graph;
    graph.edges.resize(values.size() / 2);
    const auto idAt = [&](std::size_t i) {
        if (const auto real = static_cast<double>(values[i]);
            !(std::abs(real) < 0x1p63) || real != std::floor(real)) {
            throw InputError(name + ": the array holds " + std::to_string(values[i]) +
                             ", which is no 64-bit integer, and so no vertex");
        }
        return static_cast<std::int64_t>(values[i]);
    };
    IdTable ids(name);
    detail::parallelRanges(graph.edges.size(), [&](std::size_t begin, std::size_t end) {
        IdBatch batch;
        for (std::size_t i = begin; i < end; ++i) {
            batch.add(idAt(isByRow ? 2 * i : i));
            batch.add(idAt(isByRow ? 2 * i + 1 : graph.edges.size() + i));
        }
        ids.lookUp(batch);
        std::ranges::copy(batch.edges, graph.edges.data() + begin);
    });
    graph.ids = ids.finish(graph.edges);
    return graph;
}

template <class T>
Graph graphOfArray(const std::vector<T>& values, const std::vector<std::size_t>& shape,
                   const std::string& name, std::optional<GraphFormat> format) {
    if constexpr (!isComplex<T>) {
        const bool isSquare = shape.size() == 2 && shape[0] == shape[1];
        const bool arePairs = shape.size() == 2 && (shape[0] == 2 || shape[1] == 2);
        if (isSquare && (format ? format == GraphFormat::Matrix : !arePairs)) {
            return graphOfSquare(values, shape[0]);
        }
        if (arePairs && (format ? format == GraphFormat::EdgeList : !isSquare)) {
            return graphOfPairs(values, shape[1] == 2, name);
        }
    }
    throw InputError(name + ": a graph's array is real, and either square or m by 2; if it is "
                            "both, choose with --format");
}

// Notations that would pass for an edge list with odd names.
void refuseOtherNotations(const Reader& reader) {
    const Plan lines{{noSeparator, reader.options().hasComments, false, false}};
    BlockRows rows = reader.openingRows(lines);
    const Row* const row = rows.next();
    const std::string_view line = row != nullptr ? trim(row->text) : "";
    if ((line.find_first_of("<{[(*|") == 0 && !line.starts_with("<http")) || line.ends_with('{') ||
        line.starts_with("graph [")) {
        rows.refuse(quote(line) +
                    " looks like XML, JSON, DOT, GML, Pajek, Markdown or a printed list, which are "
                    "not read; save the graph as an edge list, or say that it is one with --format "
                    "edges");
    }
}

bool hasExtension(std::string_view name, std::string_view extension) {
    return endsWithWord(name.substr(0, name.size() - (name.ends_with(".gz") ? 3 : 0)), extension);
}

GraphFormat formatOf(Reader& reader, const GraphOptions& options) {
    if (looksLikeMatrixMarket(reader)) {
        return GraphFormat::MatrixMarket;
    }
    if (looksLikeDimacs(reader)) {
        return GraphFormat::Dimacs;
    }
    const bool namesColumns = !options.from.empty() || !options.to.empty();
    if (hasExtension(reader.name(), ".sif") && !namesColumns) {
        return GraphFormat::Sif;
    }
    refuseOtherNotations(reader);
    if (namesColumns) {
        return GraphFormat::EdgeList;
    }
    const Layout& layout = reader.layout();
    const std::vector<const SampleRow*>& rows = layout.data;
    if (!namedEnds(layout.header) && looksLikeMatrix(reader)) {
        if (rows.size() == 2 && layout.usedWidth == 2 && layout.header.empty() &&
            integerId(rows[0]->cells[0])) {
            reader.refuse(
                rows[0]->line,
                "this may be two edges or a matrix of two vertices; choose with --format");
        }
        const auto mayBeEdge = [](const SampleRow* row) {
            return integerId(row->cells[0]) > 1 && integerId(row->cellAt(1));
        };
        if (rows.size() <= 3 || (layout.header.empty() && std::ranges::any_of(rows, mayBeEdge))) {
            reader.note("read as an adjacency matrix; --format edges reads an edge list");
        }
        return GraphFormat::Matrix;
    }
    if (options.text.headerLine) {
        return GraphFormat::EdgeList;
    }
    const auto first = std::ranges::find_if_not(layout.sample.rows, &SampleRow::isFiller);
    if ((hasExtension(reader.name(), ".graph") || hasExtension(reader.name(), ".metis")) &&
        first != layout.sample.rows.end() && isMadeOf(first->text, "0123456789 \t")) {
        return GraphFormat::Metis;
    }
    if (!looksLikeMetis(reader)) {
        return GraphFormat::EdgeList;
    }
    if (std::ranges::all_of(rows, [](const SampleRow* row) { return row->cells.size() == 2; })) {
        reader.note("read as METIS, whose counts it meets; --format edges reads an edge list");
    }
    return GraphFormat::Metis;
}

Graph readAs(GraphFormat format, Reader& reader, const GraphOptions& options) {
    switch (format) {
    case GraphFormat::EdgeList:
        return readEdgeList(reader, options);
    case GraphFormat::MatrixMarket:
        return readMatrixMarket(reader);
    case GraphFormat::Dimacs:
        return readDimacs(reader);
    case GraphFormat::Matrix:
        return readMatrix(reader);
    case GraphFormat::Metis:
        try {
            return readMetis(reader);
        } catch (const InputError& error) {
            throw InputError(
                error.what() +
                std::string(options.format ? "" : " (read as METIS; --format changes that)"));
        }
    default:
        return readNeighbours(reader, format);
    }
}

} // namespace

Graph readGraph(InputFile file, const GraphOptions& options) {
    const std::string name = file.name();
    const bool namesColumns = !options.from.empty() || !options.to.empty();
    if (isNpy(file)) {
        if (namesColumns || options.text.headerLine) {
            throw InputError(name + notAnEdgeList);
        }
        const Array array = readNpy(std::move(file));
        return std::visit(
            [&](auto& values) { return graphOfArray(values, array.shape, name, options.format); },
            array.values);
    }
    Reader reader(std::move(file), options.text, Purpose::Graph);
    const GraphFormat format = options.format ? *options.format : formatOf(reader, options);
    const bool isDeclared = format == GraphFormat::MatrixMarket || format == GraphFormat::Dimacs ||
                            format == GraphFormat::Metis;
    if ((namesColumns && format != GraphFormat::EdgeList) ||
        (options.text.headerLine && isDeclared)) {
        throw InputError(name + notAnEdgeList);
    }
    if (isDeclared && options.text.separator) {
        reader.note("blanks part this format's cells, whatever --separator says");
    }
    Graph graph = readAs(format, reader, options);
    graph.account = reader.takeAccount();
    return graph;
}

} // namespace GpuLab::Files
