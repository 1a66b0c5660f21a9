// The tuned rung on an edge list. Every edge must be read, but most need not touch the labels,
// which are too large for the cache. A sample of the edges gathers a good part of the giant
// component, if there is one, and a bit for each vertex marks that part. The bits do fit the cache.
// An edge with one marked end marks the other, so the marks spread like a rumour, and only the few
// edges with no marked end are united.
#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/scratch.h>
#include <gpulab/detail/warp.cuh>

#include "components/adjacency.cuh"
#include "components/passes.cuh"

namespace Tasks::detail {
namespace {

// In a random graph a giant appears at 0.5 edges a vertex. At 0.75 it holds 58% of the vertices.
constexpr double sampledPerVertex = 0.75;
// A larger share of the edges leaves too little to gain.
constexpr std::size_t leastStride = 4;
constexpr unsigned edgesPerThread = 4;

// A mark that is seen late costs only a union.
struct Marks {
    unsigned* words;

    __device__ bool has(Vertex vertex) const {
        return (__ldca(words + vertex / warpLanes) >> vertex % warpLanes & 1) != 0;
    }
    __device__ void set(Vertex vertex) const {
        atomicOr(words + vertex / warpLanes, 1U << vertex % warpLanes);
    }
};

// A loop where there is none, or a wrong one.
__device__ Edge edgeAt(const GraphJob& job, std::size_t index) {
    if (index >= job.edgeCount) {
        return {};
    }
    const Edge edge = job.edges[index];
    return isVertex(job, max(edge.from, edge.to)) ? edge : Edge{};
}

// One run of 32 edges in every `stride`, since files are often sorted.
__global__ void uniteSample(GraphJob job, std::size_t stride) {
    const Edge edge = edgeAt(job, (globalThread() - laneIndex()) * stride + laneIndex());
    if (edge.from != edge.to) {
        Forest(job.labels).unite(edge.from, edge.to);
    }
}

__global__ void markGiant(GraphJob job, const Vertex* giant, Marks marks) {
    const std::size_t vertex = globalThread();
    const unsigned word =
        __ballot_sync(allLanes, vertex < job.vertexCount && job.labels[vertex] == *giant);
    if (vertex < job.vertexCount && laneIndex() == 0) {
        marks.words[vertex / warpLanes] = word;
    }
}

// Afterwards each edge is united, or has both ends marked.
__global__ void spreadMarks(GraphJob job, std::size_t stride, Marks marks) {
    const std::size_t warp = globalThread() / warpLanes;
    Edge edges[edgesPerThread];
    bool isMarked[edgesPerThread][2];
#pragma unroll
    for (unsigned k = 0; k < edgesPerThread; ++k) {
        const std::size_t run = warp * edgesPerThread + k;
        edges[k] = run % stride == 0 ? Edge{} : edgeAt(job, run * warpLanes + laneIndex());
    }
#pragma unroll
    for (unsigned k = 0; k < edgesPerThread; ++k) {
        isMarked[k][0] = marks.has(edges[k].from);
        isMarked[k][1] = marks.has(edges[k].to);
    }
#pragma unroll
    for (unsigned k = 0; k < edgesPerThread; ++k) {
        const auto [from, to] = edges[k];
        if (isMarked[k][0] != isMarked[k][1]) {
            marks.set(isMarked[k][0] ? to : from);
        } else if (!isMarked[k][0] && from != to) {
            Forest(job.labels).unite(from, to);
        }
    }
}

__global__ void uniteMarked(GraphJob job, const Vertex* giant, Marks marks) {
    if (const std::size_t vertex = globalThread();
        vertex < job.vertexCount && marks.has(static_cast<Vertex>(vertex))) {
        Forest(job.labels).unite(static_cast<Vertex>(vertex), *giant);
    }
}

} // namespace

void uniteListed(const GraphJob& job) {
    const auto sampled = static_cast<std::size_t>(sampledPerVertex * job.vertexCount) + 1;
    const bool spreads = job.vertexCount > 0 && job.edgeCount >= leastStride * sampled;
    const std::size_t stride = spreads ? job.edgeCount / sampled : 1;
    launchFor(job, job.edgeCount / stride + warpLanes, uniteSample, stride);
    if (!spreads) {
        return;
    }
    const DeviceScratch<Vertex> giant(1, job.stream);
    const DeviceScratch<unsigned> words(blocksFor(job.vertexCount, warpLanes), job.stream);
    const Marks marks{words.data()};
    flattenForest(job);
    findGiant(job, giant.data());
    launchFor(job, job.vertexCount, markGiant, giant.data(), marks);
    launchFor(job, job.edgeCount / edgesPerThread + warpLanes, spreadMarks, stride, marks);
    launchFor(job, job.vertexCount, uniteMarked, giant.data(), marks);
}

} // namespace Tasks::detail
