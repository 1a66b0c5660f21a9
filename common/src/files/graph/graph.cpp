// Which format a graph file has, and graphs in .npy.
#include <gpulab/detail/parallel.h>
#include <gpulab/files/npy.h>

#include "formats.h"
#include "ids.h"

namespace GpuLab::Files {
namespace {

constexpr const char* notAnEdgeList =
    ": --header, --from and --to are for edge lists in text, and this is not one";

// Calls use(value) with an element of a real array, as an int64, a uint64 or a double.
template <class Use>
void withElement(const Values& values, std::size_t i, Use use) {
    std::visit(
        [&]<class T>(const std::vector<T>& all) {
            if constexpr (std::is_floating_point_v<T>) {
                use(static_cast<double>(all[i]));
            } else if constexpr (!isComplex<T>) {
                use(all[i] + std::int64_t{0});
            }
        },
        values);
}

Graph graphOfSquare(const Array& array) {
    const std::size_t size = array.shape[0];
    Graph graph{GraphFormat::Matrix, {size}};
    for (std::size_t i = 0; i < size * size; ++i) {
        withElement(array.values, i, [&](auto value) {
            if (value != 0 && std::isfinite(static_cast<double>(value))) {
                graph.edges.push_back(
                    {static_cast<Vertex>(i / size), static_cast<Vertex>(i % size)});
            }
        });
    }
    return graph;
}

// Rows of two ends, or two rows of them.
Graph graphOfPairs(const Array& array, const std::string& name) {
    const bool isByRow = array.shape[1] == 2;
    Graph graph;
    graph.edges.resize(array.shape[isByRow ? 0 : 1]);
    const auto idAt = [&](std::size_t i) {
        std::int64_t id = 0;
        withElement(array.values, i, [&](auto value) {
            const auto real = static_cast<double>(value);
            if (!(std::abs(real) < 0x1p63) || real != std::floor(real)) {
                throw InputError(name + ": the array holds " + std::to_string(value) +
                                 ", which is no 64-bit integer, and so no vertex");
            }
            id = static_cast<std::int64_t>(value);
        });
        return id;
    };
    IdTable ids(name);
    detail::parallelRanges(graph.edges.size(), [&](std::size_t begin, std::size_t end) {
        IdTable::Batch batch;
        ids.start(batch);
        for (std::size_t i = begin; i < end; ++i) {
            ids.add(batch, idAt(isByRow ? 2 * i : i),
                    idAt(isByRow ? 2 * i + 1 : graph.edges.size() + i));
        }
        ids.lookUp(batch);
        std::ranges::copy(batch.edges, graph.edges.data() + begin);
    });
    graph.ids = ids.finish(graph.edges);
    return graph;
}

Graph graphOfArray(const Array& array, const std::string& name, std::optional<GraphFormat> format) {
    const std::vector<std::size_t>& shape = array.shape;
    const bool isTable =
        shape.size() == 2 &&
        !std::visit([]<class T>(const std::vector<T>&) { return isComplex<T>; }, array.values);
    if (isTable && shape[0] == shape[1] &&
        (format ? format == GraphFormat::Matrix : shape[0] != 2)) {
        return graphOfSquare(array);
    }
    if (isTable && (shape[0] == 2 || shape[1] == 2) &&
        (format ? format == GraphFormat::EdgeList : shape[0] != shape[1])) {
        return graphOfPairs(array, name);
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
    name.remove_suffix(name.ends_with(".gz") ? 3 : 0);
    return isWord(name.substr(std::max(name.size(), extension.size()) - extension.size()),
                  extension);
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
    const std::vector<const SampleRow*> rows = layout.dataRows();
    if (!namedEnds(layout.header) && looksLikeMatrix(reader)) {
        if (rows.size() == 2 && layout.usedWidth == 2 && layout.header.empty() &&
            integerId(rows[0]->cells[0])) {
            refuseLine(reader.name(), rows[0]->line,
                       "this may be two edges or a matrix of two vertices; choose with --format");
        }
        const auto mayBeEdge = [](const SampleRow* row) {
            return row->cells.size() > 1 && integerId(row->cells[0]) > 1 &&
                   integerId(row->cells[1]);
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
        first != layout.sample.rows.end() &&
        first->text.find_first_not_of("0123456789 \t") == nowhere) {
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
        return graphOfArray(readNpy(std::move(file)), name, options.format);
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
