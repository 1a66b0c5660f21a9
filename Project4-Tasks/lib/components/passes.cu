#include "components/passes.cuh"

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/memory.h>
#include <gpulab/philox.h>

#include "components/forest.h"

namespace Tasks::detail {
namespace {

__global__ void plant(GraphJob job) {
    if (const std::size_t vertex = globalThread(); vertex < job.vertexCount) {
        job.labels[vertex] = static_cast<Vertex>(vertex);
    }
}

// Blocks start in order and parents are smaller, so most climbs meet a vertex that is done.
template <bool Counts>
__global__ void flatten(GraphJob job) {
    const std::size_t vertex = globalThread();
    const bool isRoot =
        vertex < job.vertexCount && Forest(job.labels).flatten(static_cast<Vertex>(vertex));
    if constexpr (Counts) {
        if (const int roots = __syncthreads_count(isRoot); roots > 0 && threadIdx.x == 0) {
            atomicAdd64(&job.result->components, roots);
        }
    }
}

__global__ void voteForGiant(GraphJob job, Vertex* giant) {
    __shared__ Vertex sample[graphBlockSize];
    __shared__ unsigned long long best;
    const Vertex mine =
        job.labels[GpuLab::philox(0, 0, threadIdx.x).word[0] * job.vertexCount >> 32];
    sample[threadIdx.x] = mine;
    if (threadIdx.x == 0) {
        best = 0;
    }
    __syncthreads();
    unsigned long long count = 0;
    for (const Vertex other : sample) {
        count += other == mine ? 1 : 0;
    }
    atomicMax(&best, count << 32 | mine);
    __syncthreads();
    if (threadIdx.x == 0) {
        *giant = static_cast<Vertex>(best);
    }
}

} // namespace

bool startResult(const GraphJob& job) {
    fillDeviceBytes(job.result, 0, sizeof(ComponentCount), job.stream);
    return job.vertexCount > 0;
}

void plantForest(const GraphJob& job) {
    launchFor(job, job.vertexCount, plant);
}

void flattenForest(const GraphJob& job) {
    launchFor(job, job.vertexCount, flatten<false>);
}

void finishForest(const GraphJob& job) {
    launchFor(job, job.vertexCount, flatten<true>);
}

void findGiant(const GraphJob& job, Vertex* giant) {
    launchFor(job, graphBlockSize, voteForGiant, giant);
}

} // namespace Tasks::detail
