// Union-find on the GPU (forest.h). One pass over the edges does what took propagation many rounds.
// Degrees differ widely, and a warp takes as long as its busiest lane, so a vertex's edges go to a
// thread, to its warp, or in pieces to whole blocks. Each edge still costs a read from a random
// place.
#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/memory.h>
#include <gpulab/detail/scratch.h>
#include <gpulab/detail/warp.cuh>

#include "components/adjacency.cuh"
#include "components/passes.cuh"

namespace Tasks::detail {
namespace {

constexpr unsigned pieceEdges = 1024;

struct Piece {
    Vertex vertex;
    unsigned index;
};

struct Work {
    GraphJob job;
    const Vertex* skipped;
    Piece* pieces;
    std::size_t capacity;
    unsigned long long* pieceCount; // May pass the capacity.

    // If none are skipped, one of a symmetric edge's two listings is enough.
    __device__ void uniteAt(Vertex vertex, std::uint64_t place) const {
        const Vertex other = job.neighbours[place];
        if (isVertex(job, other) && (other < vertex || skipped != nullptr || !job.isSymmetric)) {
            Forest(job.labels).unite(vertex, other);
        }
    }
};

__global__ void uniteByVertex(Work work) {
    const std::size_t vertex = globalThread();
    const bool isIdle = vertex >= work.job.vertexCount ||
                        (work.skipped != nullptr && work.job.labels[vertex] == *work.skipped);
    Adjacency mine = isIdle ? Adjacency{} : adjacencyOf(work.job, vertex);

    if (const std::uint64_t whole = (mine.end - mine.begin) / pieceEdges; whole > 0) {
        const std::uint64_t first = atomicAdd(work.pieceCount, whole);
        for (unsigned index = 0; index < whole && first + index < work.capacity; ++index) {
            work.pieces[first + index] = {mine.vertex, index};
            mine.begin += pieceEdges;
        }
    }

    const bool isForWarp = mine.end - mine.begin > warpLanes;
    for (std::uint64_t place = mine.begin; place < mine.end && !isForWarp; ++place) {
        work.uniteAt(mine.vertex, place);
    }
    for (unsigned owners = __ballot_sync(allLanes, isForWarp); owners != 0; owners &= owners - 1) {
        const int owner = __ffs(static_cast<int>(owners)) - 1;
        const Adjacency shared{__shfl_sync(allLanes, mine.vertex, owner),
                               __shfl_sync(allLanes, mine.begin, owner),
                               __shfl_sync(allLanes, mine.end, owner)};
        for (std::uint64_t place = shared.begin + laneIndex(); place < shared.end;
             place += warpLanes) {
            work.uniteAt(shared.vertex, place);
        }
    }
}

__global__ void uniteByPiece(Work work) {
    for (std::size_t i = blockIdx.x; i < *work.pieceCount && i < work.capacity; i += gridDim.x) {
        const Piece piece = work.pieces[i];
        const std::uint64_t begin =
            work.job.offsets[piece.vertex] + std::uint64_t{piece.index} * pieceEdges;
        for (unsigned k = threadIdx.x; k < pieceEdges; k += graphBlockSize) {
            work.uniteAt(piece.vertex, begin + k);
        }
    }
}

} // namespace

void uniteEdges(const GraphJob& job, const Vertex* skipped) {
    // Only an average degree above 512 can make more pieces than that. Warps then take what is
    // left.
    const std::size_t capacity = std::min(job.edgeCount / pieceEdges, job.vertexCount / 2) + 1;
    const DeviceScratch<Piece> pieces(capacity, job.stream);
    const DeviceScratch<unsigned long long> count(1, job.stream);
    fillDeviceBytes(count.data(), 0, sizeof(*count.data()), job.stream);
    const Work work{job, skipped, pieces.data(), capacity, count.data()};
    uniteByVertex<<<blocksFor(job.vertexCount, graphBlockSize), graphBlockSize, 0, job.stream>>>(
        work);
    uniteByPiece<<<8 * GpuLab::gpuInfo().multiprocessors, graphBlockSize, 0, job.stream>>>(work);
    GpuLab::checkLaunch("uniteEdges");
}

void uniteAllEdges(const GraphJob& job) {
    if (startResult(job)) {
        plantForest(job);
        uniteEdges(job, nullptr);
        finishForest(job);
    }
}

} // namespace Tasks::detail
