// Label propagation: each vertex takes the smallest of its neighbours' labels, until none changes.
// Alone that would need as many rounds as the longest path has edges, so a vertex also hands the
// label to its old one, and then all follow their labels to the end. Every round reads every edge,
// and the CPU waits to learn whether it was the last.
#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/scratch.h>
#include <gpulab/transfer.h>

#include "components/passes.cuh"

namespace Tasks::detail {
namespace {

__global__ void takeSmallestLabel(GraphJob job, int* hasChanged) {
    const std::size_t vertex = globalThread();
    if (vertex >= job.vertexCount) {
        return;
    }
    const Vertex old = job.labels[vertex];
    Vertex smallest = old;
    for (std::uint64_t i = job.offsets[vertex]; i < job.offsets[vertex + 1]; ++i) {
        smallest = min(smallest, job.labels[job.neighbours[i]]);
    }
    if (smallest < old) {
        atomicMin(job.labels + vertex, smallest);
        if (smallest < job.labels[old]) {
            atomicMin(job.labels + old, smallest);
        }
        *hasChanged = 1;
    }
}

} // namespace

void propagateLabels(const GraphJob& job) {
    if (!startResult(job)) {
        return;
    }
    plantForest(job);
    const DeviceScratch<int> hasChanged(1, job.stream);
    do {
        GpuLab::fillBytes(hasChanged.span(), 0, job.stream);
        takeSmallestLabel<<<blocksFor(job.vertexCount, graphBlockSize), graphBlockSize, 0,
                            job.stream>>>(job, hasChanged.data());
        flattenForest(job);
    } while (GpuLab::toHost(hasChanged.span(), job.stream).front() != 0);
    finishForest(job);
}

} // namespace Tasks::detail
