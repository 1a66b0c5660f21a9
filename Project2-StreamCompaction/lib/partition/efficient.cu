// Map, scan and scatter. One scan places both kinds: a path with k live ones before it has i - k
// ended ones before it. A thread copies a whole path, so each of a warp's loads and stores is
// spread over 32 paths, and uses 4 bytes of every sector that it touches.
#include <bit>

#include <gpulab/detail/launch.cuh>
#include <gpulab/transfer.h>

#include "partition/rungs.h"
#include "scan/rungs.h"

namespace StreamCompaction::detail {
namespace {

__global__ void markLive(const Path* in, std::size_t size, unsigned* isLive, std::size_t leaves) {
    const std::size_t i = globalThread();
    if (i < leaves) {
        isLive[i] = i < size && BouncesAgain{}(in[i]) ? 1 : 0;
    }
}

__global__ void scatterPaths(const Path* in, Path* out, std::size_t size,
                             const unsigned* liveBefore, std::uint64_t* count) {
    const std::size_t i = globalThread();
    if (i >= size) {
        return;
    }
    const std::size_t liveCount = liveBefore[size - 1] + (BouncesAgain{}(in[size - 1]) ? 1 : 0);
    out[BouncesAgain{}(in[i]) ? liveBefore[i] : liveCount + i - liveBefore[i]] = in[i];
    if (i == 0) {
        *count = liveCount;
    }
}

} // namespace

void efficientPartition(const PathJob& job) {
    if (job.size == 0) {
        GpuLab::fillBytes(GpuLab::DeviceSpan(job.count, 1), 0);
        return;
    }
    const std::size_t leaves = std::bit_ceil(job.size);
    const DeviceScratch<unsigned> places(leaves, nullptr);
    markLive<<<blocksFor(leaves, job.blockSize), job.blockSize>>>(job.in, job.size, places.data(),
                                                                  leaves);
    GpuLab::checkLaunch("markLive");
    efficientScanInPlace(places.data(), leaves, job.blockSize, nullptr);
    scatterPaths<<<blocksFor(job.size, job.blockSize), job.blockSize>>>(job.in, job.out, job.size,
                                                                        places.data(), job.count);
    GpuLab::checkLaunch("scatterPaths");
}

} // namespace StreamCompaction::detail
