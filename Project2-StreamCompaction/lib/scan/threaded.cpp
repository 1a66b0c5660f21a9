// The threaded scan is a template, since it serves any type and operator: see threaded_scan.h.
#include <stream_compaction/detail/threaded_scan.h>

#include "scan/rungs.h"

namespace StreamCompaction::detail {

void threadedScan(const CpuJob& job) {
    scanOnCpu(job.in.data(), job.out.data(), job.in.size(), {0}, Plus{}, ScanKind::Exclusive);
}

} // namespace StreamCompaction::detail
