// Sorting. The rungs put ints in ascending order.
#pragma once

#include <string>

#include "job.h"
#include "sort/key_order.h"
#include "sort/schedule.h"

namespace StreamCompaction::detail {

void cpuSort(const CpuJob& job);
void threadedSort(const CpuJob& job);
void stdSort(const CpuJob& job);
void splitSort(const GpuJob& job);
void tunedSort(const GpuJob& job);
void thrustSort(const GpuJob& job);
void cubSort(const GpuJob& job);
/// Of the benchmark's types: int, int64 or float keys, and with integers perhaps uint32 values.
void cubSortOfAnyType(const Arrays& keys, const Arrays& values);
/// Such as "CUB 3.0.1".
std::string describeCub();

/// Keys as uint32 or uint64 bit patterns, with values of either size or NoValue.
template <class Bits, class Value>
struct Columns {
    Bits* keys;
    Value* values;

    Columns<const Bits, const Value> readOnly() const { return {keys, values}; }
    GPULAB_HOST_DEVICE Columns after(std::size_t count) const {
        return {keys + count, hasValues<Value> ? values + count : values};
    }
};

/// An input array may equal its output.
template <class Bits, class Value>
struct SortTask {
    Columns<const Bits, const Value> in;
    Columns<Bits, Value> out;
    std::size_t size = 0;
    KeyOrder<Bits> order;

    bool isInPlace() const {
        return in.keys == out.keys || (hasValues<Value> && in.values == out.values);
    }

    /// If all the digits that count vary. Any other schedule is a part of this one.
    Schedule fullSchedule() const {
        return {(1U << (order.keyBits + digitBits - 1) / digitBits) - 1, isInPlace()};
    }
};

inline SortTask<unsigned, NoValue> intSortTask(const int* in, int* out, std::size_t size,
                                               unsigned keyBits) {
    return {{asUnsigned(in), nullptr},
            {asUnsigned(out), nullptr},
            size,
            KeyOrder<unsigned>::of<int>(keyBits)};
}

// The threaded and the tuned rung for the library's types. Both are stable.

template <class Bits, class Value>
void sortOnCpu(const SortTask<Bits, Value>& task, HostScratch& scratch);

template <class Bits, class Value>
void sortOnGpu(const SortTask<Bits, Value>& task, Stream stream);

} // namespace StreamCompaction::detail
