// Compaction: the elements that are not zero, in their order, at the front of the output.
#pragma once

#include "job.h"

namespace StreamCompaction::detail {

void cpuCompactWithoutScan(const CpuJob& job);
void cpuCompactWithScan(const CpuJob& job);
void threadedCompact(const CpuJob& job);
void efficientCompact(const GpuJob& job);
void tunedCompact(const GpuJob& job);
void thrustCompact(const GpuJob& job);
void cubCompact(const GpuJob& job);

/// The tuned rung for numbers, as uint32 or uint64 bit patterns. An element is kept if it has one
/// of the `significant` bits. `in` may equal `out`.
template <class Bits>
void dropZerosOnGpu(const Bits* in, Bits* out, std::size_t size, Bits significant,
                    std::uint64_t* count, Stream stream);

} // namespace StreamCompaction::detail
