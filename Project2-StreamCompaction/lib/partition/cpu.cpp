// Serial partition. The ended paths start where the live ones stop, so count the live ones first.
#include <algorithm>

#include "partition/rungs.h"

namespace StreamCompaction::detail {

void cpuPartition(const PathJob& job) {
    const auto liveCount = std::count_if(job.in, job.in + job.size, BouncesAgain{});
    Path* live = job.out;
    Path* ended = job.out + liveCount;
    for (const Path& path : std::span(job.in, job.size)) {
        *(BouncesAgain{}(path) ? live++ : ended++) = path;
    }
    *job.count = static_cast<std::uint64_t>(liveCount);
}

} // namespace StreamCompaction::detail
