// From the untyped arrays of the public calls to checked, typed pointers.
#pragma once

#include <cstdint>

#include <gpulab/detail/call.h>
#include <gpulab/transfer.h>
#include <stream_compaction/detail/calls.h>

#include "job.h"

namespace StreamCompaction::detail {

/// Throws InputError unless each input and its output have one size, and are either the same array
/// or apart. A sort's values, if any, must match its keys in number and be apart from them.
Call checkedCall(const char* name, Target target, const Arrays& arrays, const Arrays& values = {});

/// Calls visit(Bits{}) with the unsigned type of that size.
template <class Visit>
auto withBits(std::size_t elementBytes, Visit visit) {
    return elementBytes == 4 ? visit(std::uint32_t{}) : visit(std::uint64_t{});
}

template <class T>
const T* inputOf(const Arrays& arrays) {
    return static_cast<const T*>(arrays.in);
}

template <class T>
T* outputOf(const Arrays& arrays) {
    return static_cast<T*>(arrays.out);
}

/// Host arrays in a place. On the GPU they are a copy of the input, to be worked on in place.
class PlacedArrays {
public:
    PlacedArrays(const Arrays& host, Place place);

    const Arrays& arrays() const { return placed_; }
    /// Brings the first `count` elements to the host's output.
    void finish(std::size_t count) const;

private:
    void* hostOutput_;
    Arrays placed_;
    GpuLab::DeviceBuffer<std::byte> copy_;
};

Cost costOfSort(std::size_t size, std::size_t bytesEach, unsigned keyBits);

} // namespace StreamCompaction::detail
