#pragma once

#include <cstdint>

namespace GpuLab {

/// A graph's vertices are numbered from 0.
using Vertex = std::uint32_t;

inline constexpr std::uint64_t maxVertices = UINT32_MAX;

struct Edge {
    Vertex from;
    Vertex to;
};

} // namespace GpuLab
