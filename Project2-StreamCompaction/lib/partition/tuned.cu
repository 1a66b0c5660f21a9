// The single-pass compaction, which here keeps the rest too: see tuned_compact.cuh. Paths are
// sorted out in shared memory, and global memory sees only runs of neighbouring words.
#include <stream_compaction/detail/tuned_compact.cuh>

#include "partition/rungs.h"

namespace StreamCompaction::detail {

void tunedPartition(const PathJob& job) {
    compactOnGpu<Rest::Appended>(job.in, job.out, job.size, Satisfies<BouncesAgain>{}, job.count,
                                 nullptr);
}

} // namespace StreamCompaction::detail
