// Exclusive scan: out[i] = in[0] + ... + in[i - 1], wrapping around at 32 bits.
#pragma once

#include "job.h"

namespace StreamCompaction::detail {

void cpuScan(const CpuJob& job);
void threadedScan(const CpuJob& job);
void naiveScan(const GpuJob& job);
void efficientScan(const GpuJob& job);
void sharedScan(const GpuJob& job);
void tunedScan(const GpuJob& job);
void thrustScan(const GpuJob& job);
void cubScan(const GpuJob& job);
void cubScanOfInt64(const Arrays& terms, const Arrays&);

/// The work-efficient scan, for the rungs that build on it. The size is a power of two.
void efficientScanInPlace(unsigned* data, std::size_t size, unsigned blockSize, Stream stream);

/// The tuned rung for uint32, uint64, float and double. `in` may equal `out`.
template <class T>
void sumsOnGpu(const T* in, T* out, std::size_t size, ScanKind kind, Stream stream);

} // namespace StreamCompaction::detail
