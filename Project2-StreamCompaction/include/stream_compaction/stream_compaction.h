// Scan, compaction and stable sort, on the tuned rungs.
//
// Elements are 32- or 64-bit integers, float or double. Each call has two forms:
//  - Host arrays (std::span, std::vector...) and a Device. It returns when the result is there.
//  - GPU arrays (DeviceSpan, DeviceBuffer) and a stream. It queues the work and returns; once warm
//    it neither allocates nor waits. It can be captured in a CUDA graph, which then has nodes that
//    allocate and free its scratch. Such a graph can have only one instantiation at a time, cannot
//    be cloned or lose nodes, and can become another's child only by being moved there.
//
// An output has the size of its input. Passing one array as both works in place; otherwise they
// must not overlap. Any length and any element-aligned address works, from any thread.
//
// Throws GpuLab::InputError for arguments that break these rules, DeviceError if a GPU is needed
// and is missing or fails, and OutOfMemoryError, before any array is changed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <gpulab/arrays.h>
#include <gpulab/device.h>
#include <gpulab/error.h>
#include <stream_compaction/detail/calls.h>

namespace StreamCompaction {

/// out[0] = 0, out[i] = in[0] + ... + in[i - 1].
///
/// Integer sums wrap around, in two's complement if signed. Floating-point sums repeat bit for bit
/// on one device, whatever the threads, stream or alignment; the CPU and the GPU add in different
/// orders, and so round differently.
template <GpuLab::HostArray In, GpuLab::HostArray Out>
void exclusiveScan(const In& in, Out&& out, GpuLab::Device device = GpuLab::Device::Auto) {
    detail::scanHost(detail::describe(in, out), detail::ScanKind::Exclusive, device);
}

template <GpuLab::DeviceArray In, GpuLab::DeviceArray Out>
void exclusiveScan(const In& in, Out&& out, GpuLab::Stream stream = nullptr) {
    detail::scanDevice(detail::describe(in, out), detail::ScanKind::Exclusive, stream);
}

/// out[i] = in[0] + ... + in[i]. Otherwise as exclusiveScan.
template <GpuLab::HostArray In, GpuLab::HostArray Out>
void inclusiveScan(const In& in, Out&& out, GpuLab::Device device = GpuLab::Device::Auto) {
    detail::scanHost(detail::describe(in, out), detail::ScanKind::Inclusive, device);
}

template <GpuLab::DeviceArray In, GpuLab::DeviceArray Out>
void inclusiveScan(const In& in, Out&& out, GpuLab::Stream stream = nullptr) {
    detail::scanDevice(detail::describe(in, out), detail::ScanKind::Inclusive, stream);
}

/// Copies the elements that are not zero to the front of `out`, in order, and returns their number.
/// The rest of `out` is left as it was. -0.0 is dropped and NaN is kept.
template <GpuLab::HostArray In, GpuLab::HostArray Out>
std::size_t compact(const In& in, Out&& out, GpuLab::Device device = GpuLab::Device::Auto) {
    return detail::compactHost(detail::describe(in, out), device);
}

/// The number goes to `count`, a GPU array of one std::uint64_t, so that nothing waits for it.
template <GpuLab::DeviceArray In, GpuLab::DeviceArray Out, GpuLab::DeviceArray Count>
void compact(const In& in, Out&& out, Count&& count, GpuLab::Stream stream = nullptr) {
    detail::compactDevice(detail::describe(in, out), {count.data(), count.size()}, stream);
}

struct SortOptions {
    /// Orders integer keys by this many low bits alone, as an unsigned number; ties keep their
    /// order. For keys from 0 to 2^keyBits - 1 that is the same result, sooner. The type's whole
    /// width is the usual order.
    std::optional<int> keyBits{};
};

/// Sorts in ascending order, with scratch memory about the size of the input.
///
/// Floats go -inf ... -0.0, +0.0 ... +inf, and then NaNs of either sign, in an order fixed by their
/// bits. No key's bits are changed.
template <GpuLab::HostArray In, GpuLab::HostArray Out>
void sortKeys(const In& in, Out&& out, GpuLab::Device device = GpuLab::Device::Auto,
              const SortOptions& options = {}) {
    detail::sortHost(detail::describe(in, out), {}, options.keyBits, device);
}

template <GpuLab::DeviceArray In, GpuLab::DeviceArray Out>
void sortKeys(const In& in, Out&& out, GpuLab::Stream stream = nullptr,
              const SortOptions& options = {}) {
    detail::sortDevice(detail::describe(in, out), {}, options.keyBits, stream);
}

/// Sorts as sortKeys does, and moves each value with its key. Equal keys keep their order.
template <GpuLab::HostArray KeysIn, GpuLab::HostArray KeysOut, GpuLab::HostArray ValuesIn,
          GpuLab::HostArray ValuesOut>
void sortPairs(const KeysIn& keysIn, KeysOut&& keysOut, const ValuesIn& valuesIn,
               ValuesOut&& valuesOut, GpuLab::Device device = GpuLab::Device::Auto,
               const SortOptions& options = {}) {
    detail::sortHost(detail::describe(keysIn, keysOut), detail::describe(valuesIn, valuesOut),
                     options.keyBits, device);
}

template <GpuLab::DeviceArray KeysIn, GpuLab::DeviceArray KeysOut, GpuLab::DeviceArray ValuesIn,
          GpuLab::DeviceArray ValuesOut>
void sortPairs(const KeysIn& keysIn, KeysOut&& keysOut, const ValuesIn& valuesIn,
               ValuesOut&& valuesOut, GpuLab::Stream stream = nullptr,
               const SortOptions& options = {}) {
    detail::sortDevice(detail::describe(keysIn, keysOut), detail::describe(valuesIn, valuesOut),
                       options.keyBits, stream);
}

} // namespace StreamCompaction
