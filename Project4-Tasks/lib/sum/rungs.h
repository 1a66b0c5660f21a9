// The ladder of the sum. It is climbed on int32; the two rungs that the library calls take any
// type.
#pragma once

#include <gpulab/detail/parallel.h>

#include "sum/total.h"

namespace Tasks::detail {

using namespace GpuLab::detail;

/// The pointers are into the memory of the rung's processor. A GPU rung queues its work on
/// `stream`.
template <Number T>
struct SumJob {
    const T* values;
    std::size_t size;
    SumOf<T>* result;
    GpuLab::Stream stream = nullptr;
};

using IntSumJob = SumJob<std::int32_t>;

/// An int64 holds the sum of this many int32. The rungs for int32 alone take no more, and set only
/// the result's value.
inline constexpr std::size_t maxPlainSum = std::size_t{1} << 32;

void cpuSum(const IntSumJob& job);
/// On this thread, of up to maxPlainSum values.
template <Number T>
TotalOf<T> totalOfChunk(const T* values, std::size_t size);
template <Number T>
void threadedSum(const SumJob<T>& job);
void atomicSum(const IntSumJob& job);
void treeSum(const IntSumJob& job);
template <Number T>
void tunedSum(const SumJob<T>& job);
void thrustSum(const IntSumJob& job);
void cubSum(const IntSumJob& job);
/// CUB at its fastest. Only the low 32 bits of the value are set.
void cubSumInto32Bits(const IntSumJob& job);

} // namespace Tasks::detail
