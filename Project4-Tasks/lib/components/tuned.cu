// The tuned rung, after Afforest (Sutton, Ben-Nun and Barak, 2018). Most graphs have one giant
// component, and two edges of each vertex are enough to gather nearly all of it. Its vertices can
// then be skipped: an edge that leaves it is listed at its other end too. So most edges are never
// read. An edge list has no vertex's edges together, and goes to tuned_list.cu.
#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/scratch.h>

#include "components/adjacency.cuh"
#include "components/passes.cuh"

namespace Tasks::detail {
namespace {

// Below this mean degree, as on roads, the sample is most of the edges and spares nothing.
constexpr std::size_t leastSampledDegree = 3;

// The first edge needs no atomics: a vertex simply takes a smaller neighbour as its parent. The
// second is kept aside, since fetching it again would cost as much as this whole pass.
__global__ void plantAtNeighbours(GraphJob job, Vertex* seconds) {
    const std::size_t vertex = globalThread();
    if (vertex >= job.vertexCount) {
        return;
    }
    const Adjacency mine = adjacencyOf(job, vertex);
    Vertex two[2];
#pragma unroll
    for (unsigned k = 0; k < 2; ++k) {
        const Vertex neighbour =
            mine.begin + k < mine.end ? job.neighbours[mine.begin + k] : vertex;
        two[k] = isVertex(job, neighbour) ? neighbour : vertex;
    }
    const Vertex smaller = min(two[0], two[1]);
    job.labels[vertex] = min(smaller, static_cast<Vertex>(vertex));
    seconds[vertex] = smaller < vertex ? max(two[0], two[1]) : two[0];
}

__global__ void uniteSeconds(GraphJob job, const Vertex* seconds) {
    if (const std::size_t vertex = globalThread();
        vertex < job.vertexCount && seconds[vertex] != vertex) {
        Forest(job.labels).unite(static_cast<Vertex>(vertex), seconds[vertex]);
    }
}

void uniteAdjacent(const GraphJob& job) {
    const DeviceScratch<Vertex> seconds(job.vertexCount, job.stream);
    const DeviceScratch<Vertex> giant(1, job.stream);
    launchFor(job, job.vertexCount, plantAtNeighbours, seconds.data());
    flattenForest(job);
    if (job.edgeCount < leastSampledDegree * job.vertexCount) {
        uniteEdges(job, nullptr);
        return;
    }
    launchFor(job, job.vertexCount, uniteSeconds, seconds.data());
    flattenForest(job);
    findGiant(job, giant.data());
    uniteEdges(job, job.isSymmetric ? giant.data() : nullptr);
}

} // namespace

void tunedComponents(const GraphJob& job) {
    if (!startResult(job)) {
        if (job.offsets == nullptr) {
            uniteListed(job); // Without vertices, any edge is a wrong one.
        }
        return;
    }
    if (job.offsets == nullptr) {
        plantForest(job);
        uniteListed(job);
    } else {
        uniteAdjacent(job);
    }
    finishForest(job);
}

} // namespace Tasks::detail
