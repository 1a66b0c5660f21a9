#include "driver/graphs.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include <gpulab/detail/parallel.h>
#include <gpulab/philox.h>

namespace Tasks::Driver {
namespace {

using GpuLab::philox;
using GpuLab::detail::parallelRanges;

Vertex below(std::uint64_t count, std::uint32_t word) {
    return static_cast<Vertex>(count * word >> 32);
}

std::vector<Vertex> shuffledIds(std::size_t count, std::uint64_t seed) {
    std::vector<Vertex> ids(count);
    for (std::size_t i = 0; i < count; ++i) {
        ids[i] = static_cast<Vertex>(i);
        std::swap(ids[i], ids[below(i + 1, philox(seed, 0, i).word[0])]);
    }
    return ids;
}

// Picks a quarter of the adjacency matrix, again and again, each time by 16 random bits.
Edge rmatEdge(std::size_t vertexCount, std::uint64_t seed, std::size_t index) {
    const auto levels = static_cast<unsigned>(std::bit_width(vertexCount - 1));
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    GpuLab::PhiloxBlock block{};
    for (unsigned level = 0; level < levels; ++level) {
        block = level % 8 == 0 ? philox(seed, 1 + level / 8, index) : block;
        const unsigned draw = block.word[level % 8 / 2] >> level % 2 * 16 & 0xFFFF;
        const unsigned quarter = unsigned{draw >= 65536 * 57 / 100} +
                                 unsigned{draw >= 65536 * 76 / 100} +
                                 unsigned{draw >= 65536 * 95 / 100};
        from = 2 * from + quarter / 2;
        to = 2 * to + quarter % 2;
    }
    return {static_cast<Vertex>(from % vertexCount), static_cast<Vertex>(to % vertexCount)};
}

template <class EdgeAt>
std::vector<Edge> tabulateEdges(std::size_t count, EdgeAt edgeAt) {
    std::vector<Edge> edges(count);
    parallelRanges(count, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            edges[i] = edgeAt(i);
        }
    });
    return edges;
}

std::vector<Edge> gridEdges(std::size_t vertexCount) {
    const auto width = static_cast<Vertex>(std::sqrt(vertexCount));
    std::vector<Edge> edges;
    for (Vertex vertex = 0; vertex < vertexCount; ++vertex) {
        if (vertex % width > 0) {
            edges.push_back({vertex - 1, vertex});
        }
        if (vertex >= width) {
            edges.push_back({vertex - width, vertex});
        }
    }
    return edges;
}

} // namespace

std::vector<Edge> makeEdges(Shape shape, std::size_t vertexCount, std::uint64_t seed) {
    if (vertexCount == 0 || shape == Shape::NoEdges) {
        return {};
    }
    if (shape == Shape::Grid) {
        return gridEdges(vertexCount);
    }
    if (shape == Shape::Road) {
        std::vector<Edge> edges = gridEdges(vertexCount);
        std::erase_if(edges, [&](const Edge& edge) {
            return below(10, philox(seed, edge.from, edge.to).word[0]) >= 6;
        });
        return edges;
    }
    if (shape == Shape::Star) {
        const auto last = static_cast<Vertex>(vertexCount - 1);
        return tabulateEdges(vertexCount + 1, [&](std::size_t i) {
            return Edge{last, static_cast<Vertex>(i % vertexCount)};
        });
    }
    if (shape == Shape::Uniform || shape == Shape::Sparse) {
        return tabulateEdges(
            shape == Shape::Sparse ? vertexCount / 2 : 8 * vertexCount, [&](std::size_t i) {
                const GpuLab::PhiloxBlock block = philox(seed, 1, i);
                return Edge{below(vertexCount, block.word[0]), below(vertexCount, block.word[1])};
            });
    }
    const std::vector<Vertex> ids = shuffledIds(vertexCount, seed);
    if (shape == Shape::Path) {
        return tabulateEdges(vertexCount - 1,
                             [&](std::size_t i) { return Edge{ids[i], ids[i + 1]}; });
    }
    if (shape == Shape::Islands) {
        return tabulateEdges((vertexCount - 1) - (vertexCount - 1) / 16, [&](std::size_t i) {
            return Edge{ids[i + i / 15], ids[i + i / 15 + 1]};
        });
    }
    // Two passes, so that many lookups of the ids are under way at once.
    const std::vector<Edge> plain = tabulateEdges(
        8 * vertexCount, [&](std::size_t i) { return rmatEdge(vertexCount, seed, i); });
    return tabulateEdges(plain.size(),
                         [&](std::size_t i) { return Edge{ids[plain[i].from], ids[plain[i].to]}; });
}

OwnedCsr symmetricCsr(std::span<const Edge> edges, std::size_t vertexCount) {
    // Each core reads all the edges, and takes the ends that lie in its own range of vertices.
    const std::size_t cores = GpuLab::detail::threadCount();
    const GpuLab::detail::Chunks ranges{vertexCount,
                                        std::max<std::size_t>(4096, vertexCount / cores + 1)};
    const auto forEachEnd = [&](auto use) {
        GpuLab::detail::parallelFor(ranges.count(), [&](std::size_t range, std::size_t) {
            const std::size_t first = ranges.begin(range);
            for (const Edge& edge : edges) {
                if (edge.from - first < ranges.length) {
                    use(edge.from, edge.to);
                }
                if (edge.to - first < ranges.length) {
                    use(edge.to, edge.from);
                }
            }
        });
    };
    OwnedCsr graph{GpuLab::HostBuffer<std::uint64_t>(vertexCount + 1),
                   GpuLab::HostBuffer<Vertex>(2 * edges.size())};
    const std::span<std::uint64_t> offsets = graph.offsets.span();
    std::ranges::fill(offsets, 0);
    forEachEnd([&](Vertex vertex, Vertex) { ++offsets[vertex]; });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    Vertex* const neighbours = graph.neighbours.data();
    forEachEnd([&](Vertex vertex, Vertex other) { neighbours[--offsets[vertex]] = other; });
    parallelRanges(vertexCount, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            std::sort(neighbours + offsets[vertex], neighbours + offsets[vertex + 1]);
        }
    });
    return graph;
}

GpuLab::HostBuffer<Vertex> referenceLabels(std::span<const Edge> edges, std::size_t vertexCount) {
    std::vector<Vertex> leaders(vertexCount);
    std::iota(leaders.begin(), leaders.end(), 0U);
    std::vector<Vertex> sizes(vertexCount, 1);
    const auto leaderOf = [&](Vertex vertex) {
        while (leaders[vertex] != vertex) {
            vertex = leaders[vertex];
        }
        return vertex;
    };
    for (const Edge& edge : edges) {
        Vertex small = leaderOf(edge.from);
        Vertex large = leaderOf(edge.to);
        if (small != large) {
            if (sizes[small] > sizes[large]) {
                std::swap(small, large);
            }
            leaders[small] = large;
            sizes[large] += sizes[small];
        }
    }

    std::vector<Vertex> smallest(vertexCount, UINT32_MAX);
    GpuLab::HostBuffer<Vertex> labels(vertexCount);
    for (Vertex vertex = 0; vertex < vertexCount; ++vertex) {
        Vertex& first = smallest[leaderOf(vertex)];
        first = std::min(first, vertex);
        labels.data()[vertex] = first;
    }
    return labels;
}

} // namespace Tasks::Driver
