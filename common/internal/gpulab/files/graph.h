// A graph in any of the usual files, told apart by content. docs/graph-files.md has the rules.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <gpulab/edge.h>
#include <gpulab/files/file.h>
#include <gpulab/files/reading.h>

namespace GpuLab::Files {

enum class GraphFormat { EdgeList, MatrixMarket, Dimacs, Metis, Matrix, Adjacency, Sif };
inline constexpr std::array graphFormatNames{"edges",  "mtx",       "dimacs", "metis",
                                             "matrix", "adjacency", "sif"};

struct GraphOptions {
    std::optional<GraphFormat> format{};
    /// An edge list's columns of the two ends, by name or position.
    std::string from{};
    std::string to{};
    TextOptions text{};
};

/// The user's own ids of the vertices. Those of an edge list rise with the vertex: integers by
/// value, and then names by their bytes.
struct VertexIds {
    std::size_t count = 0;
    std::int64_t first = 0; ///< With no list, the ids count up from this.
    std::vector<std::int64_t> numbers{};
    std::vector<std::string> names{};

    bool areNames() const { return !names.empty(); }
    std::int64_t numberOf(Vertex vertex) const {
        return numbers.empty() ? first + vertex : numbers[vertex];
    }
    std::string textOf(Vertex vertex) const;
    std::optional<Vertex> find(std::string_view id) const;
};

struct Graph {
    GraphFormat format = GraphFormat::EdgeList;
    VertexIds ids{};
    std::vector<Edge> edges{}; ///< One for each that the file lists; of METIS's two, one.
    std::uint64_t dropped = 0; ///< Rows that lack an end, and stored entries that are not finite.
    Account account{};
};

/// Throws InputError, with the file and the line, for what is broken or ambiguous.
Graph readGraph(InputFile file, const GraphOptions& options = {});

} // namespace GpuLab::Files
