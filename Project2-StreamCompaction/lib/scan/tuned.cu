// The single-pass scan is a template, since it serves any type and operator: see tuned_scan.cuh.
#include <stream_compaction/detail/tuned_scan.cuh>

#include "scan/rungs.h"

namespace StreamCompaction::detail {

template <class T>
void sumsOnGpu(const T* in, T* out, std::size_t size, ScanKind kind, Stream stream) {
    scanOnGpu(in, out, size, {T{}}, Plus{}, kind, stream);
}

template void sumsOnGpu(const std::uint32_t*, std::uint32_t*, std::size_t, ScanKind, Stream);
template void sumsOnGpu(const std::uint64_t*, std::uint64_t*, std::size_t, ScanKind, Stream);
template void sumsOnGpu(const float*, float*, std::size_t, ScanKind, Stream);
template void sumsOnGpu(const double*, double*, std::size_t, ScanKind, Stream);

void tunedScan(const GpuJob& job) {
    sumsOnGpu(asUnsigned(job.in), asUnsigned(job.out), job.size, ScanKind::Exclusive, job.stream);
}

} // namespace StreamCompaction::detail
