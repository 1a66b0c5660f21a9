// The connected components of a graph. Direction is ignored, and self-loops and repeated edges are
// harmless. A vertex's label is the smallest vertex of its component.
//
//     std::vector<Tasks::Vertex> labels(vertexCount);
//     const std::uint64_t count = Tasks::components(edges, labels);
//
// The size of `labels` is the number of vertices, up to 2^32 - 1. Calls throw GpuLab::InputError
// for sizes that do not match, and GpuLab::DeviceError if they need a GPU and there is none.
#pragma once

#include <cstdint>
#include <span>

#include <gpulab/device.h>
#include <gpulab/device_span.h>
#include <gpulab/edge.h>

namespace Tasks {

using GpuLab::Edge;
using GpuLab::Vertex;

/// Compressed sparse rows: vertex v has the neighbours from offsets[v] up to offsets[v + 1].
struct Csr {
    std::span<const std::uint64_t> offsets;
    std::span<const Vertex> neighbours;
    /// A promise that each edge is listed at both its ends. Most of them can then be skipped.
    bool isSymmetric = false;
};

struct DeviceCsr {
    GpuLab::DeviceSpan<const std::uint64_t> offsets;
    GpuLab::DeviceSpan<const Vertex> neighbours;
    bool isSymmetric = false;
};

/// Returns the number of components. Throws InputError, with the place, for a vertex or an offset
/// out of range. Auto is the CPU, which needs about as long as the GPU's start-up and the copy.
std::uint64_t components(const Csr& graph, std::span<Vertex> labels,
                         GpuLab::Device device = GpuLab::Device::Auto);
std::uint64_t components(std::span<const Edge> edges, std::span<Vertex> labels,
                         GpuLab::Device device = GpuLab::Device::Auto);

struct ComponentCount {
    std::uint64_t components = 0;
    /// It met a vertex or an offset out of range, and left that out. It does not read every edge.
    bool metBadInput = false;
};

/// Queue the work on `stream`, and neither wait nor, once warm, allocate. `result` has one element.
void components(const DeviceCsr& graph, GpuLab::DeviceSpan<Vertex> labels,
                GpuLab::DeviceSpan<ComponentCount> result, GpuLab::Stream stream = nullptr);
void components(GpuLab::DeviceSpan<const Edge> edges, GpuLab::DeviceSpan<Vertex> labels,
                GpuLab::DeviceSpan<ComponentCount> result, GpuLab::Stream stream = nullptr);

} // namespace Tasks
