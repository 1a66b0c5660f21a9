// Seeded graphs, and their components by a method that no rung uses.
#pragma once

#include <vector>

#include <gpulab/buffer.h>
#include <tasks/components.h>

namespace Tasks::Driver {

enum class Shape {
    Uniform, ///< 8 random edges for each vertex.
    Rmat,    ///< As many, by R-MAT with .57, .19, .19 and .05, and the ids shuffled.
    Grid,    ///< As square as may be, row by row.
    Road,    ///< A grid with 60% of its edges.
    Islands, ///< Paths of 16 vertices, with the ids shuffled.
    Sparse,  ///< Half a random edge for each vertex: many components, and none giant.
    Path,    ///< With the ids shuffled.
    Star,    ///< About the last vertex, with a self-loop and a repeated edge.
    NoEdges,
};

std::vector<Edge> makeEdges(Shape shape, std::size_t vertexCount, std::uint64_t seed);

struct OwnedCsr {
    GpuLab::HostBuffer<std::uint64_t> offsets;
    GpuLab::HostBuffer<Vertex> neighbours;
};

/// Each edge at both its ends, and each vertex's neighbours in rising order.
OwnedCsr symmetricCsr(std::span<const Edge> edges, std::size_t vertexCount);

/// Serial union by size, and then the smallest vertex of each set.
GpuLab::HostBuffer<Vertex> referenceLabels(std::span<const Edge> edges, std::size_t vertexCount);

} // namespace Tasks::Driver
