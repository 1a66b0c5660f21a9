// The ladder of connected components. It is climbed on symmetric CSR; the two rungs that the
// library calls take any CSR, and edge lists.
#pragma once

#include <gpulab/detail/parallel.h>
#include <tasks/components.h>

namespace Tasks::detail {

using namespace GpuLab::detail;

/// The pointers are into the memory of the rung's processor. A GPU rung queues its work on
/// `stream`.
struct GraphJob {
    std::size_t vertexCount = 0;
    std::size_t edgeCount = 0;              ///< Of `neighbours` or of `edges`.
    const std::uint64_t* offsets = nullptr; ///< Null for an edge list.
    const Vertex* neighbours = nullptr;
    bool isSymmetric = false;
    const Edge* edges = nullptr;

    Vertex* labels = nullptr;
    ComponentCount* result = nullptr;
    GpuLab::Stream stream = nullptr;
};

void depthFirstComponents(const GraphJob& job);
void threadedComponents(const GraphJob& job);
void propagateLabels(const GraphJob& job);
void uniteAllEdges(const GraphJob& job);
void tunedComponents(const GraphJob& job);

} // namespace Tasks::detail
