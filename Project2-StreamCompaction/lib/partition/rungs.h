// Stable partition of a path tracer's paths: those that bounce again, and then the others.
#pragma once

#include <gpulab/detail/host_device.h>
#include <gpulab/submission.h>

#include "job.h"

namespace StreamCompaction::detail {

using Submission::Path;

struct BouncesAgain {
    GPULAB_HOST_DEVICE bool operator()(const Path& path) const { return path.remainingBounces > 0; }
};

/// The arrays are apart, and in the rung's memory. A GPU rung uses the default stream.
struct PathJob {
    const Path* in = nullptr;
    Path* out = nullptr;
    std::size_t size = 0;
    std::uint64_t* count = nullptr;
    HostScratch& scratch;
    unsigned blockSize = 256;
};

void cpuPartition(const PathJob& job);
void threadedPartition(const PathJob& job);
void efficientPartition(const PathJob& job);
void tunedPartition(const PathJob& job);
void thrustPartition(const PathJob& job);
void cubPartition(const PathJob& job);

} // namespace StreamCompaction::detail
