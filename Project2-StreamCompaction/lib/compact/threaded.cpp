// The threaded compaction is a template, since it serves any type: see threaded_compact.h.
#include <stream_compaction/detail/threaded_compact.h>

#include "compact/rungs.h"

namespace StreamCompaction::detail {

void threadedCompact(const CpuJob& job) {
    *job.count = compactOnCpu<Rest::Dropped>(asUnsigned(job.in.data()), asUnsigned(job.out.data()),
                                             job.in.size(), IsNotZero<unsigned>{~0U}, job.scratch);
}

} // namespace StreamCompaction::detail
