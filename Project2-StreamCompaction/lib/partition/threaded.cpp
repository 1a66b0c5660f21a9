// The threaded compaction, which here keeps the rest too: see threaded_compact.h.
#include <stream_compaction/detail/threaded_compact.h>

#include "partition/rungs.h"

namespace StreamCompaction::detail {

void threadedPartition(const PathJob& job) {
    const auto isLive = [](const Path& path, std::size_t) { return BouncesAgain{}(path); };
    *job.count = compactOnCpu<Rest::Appended>(job.in, job.out, job.size, isLive, job.scratch);
}

} // namespace StreamCompaction::detail
