// The single-pass compaction is a template, since it serves any type: see tuned_compact.cuh.
#include <stream_compaction/detail/tuned_compact.cuh>

#include "compact/rungs.h"

namespace StreamCompaction::detail {

template <class Bits>
void dropZerosOnGpu(const Bits* in, Bits* out, std::size_t size, Bits significant,
                    std::uint64_t* count, Stream stream) {
    compactOnGpu<Rest::Dropped>(in, out, size, IsNotZero<Bits>{significant}, count, stream);
}

template void dropZerosOnGpu(const std::uint32_t*, std::uint32_t*, std::size_t, std::uint32_t,
                             std::uint64_t*, Stream);
template void dropZerosOnGpu(const std::uint64_t*, std::uint64_t*, std::size_t, std::uint64_t,
                             std::uint64_t*, Stream);

void tunedCompact(const GpuJob& job) {
    dropZerosOnGpu(asUnsigned(job.in), asUnsigned(job.out), job.size, ~0U, job.count, job.stream);
}

} // namespace StreamCompaction::detail
