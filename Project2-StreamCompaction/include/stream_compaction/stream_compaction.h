// Scan, compaction, partition and stable sort, on the tuned rungs.
//
// Numbers are 32- or 64-bit integers, float or double. Each call has two forms:
//  - Host arrays (std::span, std::vector...) and a Device. It returns when the result is there.
//  - GPU arrays (DeviceSpan, DeviceBuffer, thrust::device_vector) and a stream. It queues the work
//    and returns; once warm it neither allocates nor waits. It can be captured in a CUDA graph,
//    which then has nodes that allocate and free its scratch. Such a graph can have only one
//    instantiation at a time, cannot be cloned or lose nodes, and can become another's child only
//    by being moved there.
//
// A call with a function, with flags, or that scans anything but numbers of one type, is compiled
// in your file. Its host arrays stay on the CPU, where several threads call the function at once;
// nvcc does not notice one that is __device__ alone, and the program then exits. Its GPU arrays
// need a .cu file, and a __device__ lambda or function object. Elements may be of any trivially
// copyable type; on the GPU, of up to 4096 bytes, or 512 for a scan. A function may be called more
// than once for an element, and must give the same answer. If it throws, the call does, and the
// output is partly written.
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
#include <stream_compaction/detail/any_type.h>

namespace StreamCompaction {

/// out[0] = 0, out[i] = in[0] + ... + in[i - 1]. `where` is a Device for host arrays, and a stream
/// for GPU ones. The sums have the output's type, which may be wider than the input's.
///
/// Integer sums wrap around, in two's complement if signed. Floating-point sums repeat bit for bit
/// on one device, whatever the threads, stream or alignment; the CPU and the GPU add in different
/// orders, and so round differently.
template <detail::Array In, detail::Array Out>
void exclusiveScan(const In& in, Out&& out, detail::Where<In> where = {}) {
    detail::scanSums(in, out, detail::ScanKind::Exclusive, where);
}

/// out[i] = in[0] + ... + in[i]. Otherwise as exclusiveScan.
template <detail::Array In, detail::Array Out>
void inclusiveScan(const In& in, Out&& out, detail::Where<In> where = {}) {
    detail::scanSums(in, out, detail::ScanKind::Inclusive, where);
}

/// out[0] = first, out[i] = op(out[i - 1], in[i - 1]), with each input converted to the output's
/// type. `op` must be associative. It need not commute, and `first` need be no identity.
template <detail::Array In, detail::Array Out, class Op>
void exclusiveScan(const In& in, Out&& out, const GpuLab::ElementOf<Out>& first, const Op& op,
                   detail::Where<In> where = {}) {
    detail::scanAny(in, out, first, op, detail::ScanKind::Exclusive, where);
}

/// out[0] = in[0], out[i] = op(out[i - 1], in[i]). Otherwise the same.
template <detail::Array In, detail::Array Out, detail::Operator Op>
void inclusiveScan(const In& in, Out&& out, const Op& op, detail::Where<In> where = {}) {
    detail::scanAny(in, out, std::nullopt, op, detail::ScanKind::Inclusive, where);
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
    detail::compactDevice(detail::describe(in, out), detail::countIn(count), stream);
}

/// As compact, but keeps each element for which keep(element) is true. `keep` may also be an array
/// with a flag for each element. For GPU arrays, this form waits for the number.
template <detail::Array In, detail::Array Out, class Keep>
std::size_t compactIf(const In& in, Out&& out, const Keep& keep, detail::Where<In> where = {}) {
    return detail::compactAny<detail::Rest::Dropped>(in, out, keep, where);
}

template <GpuLab::DeviceArray In, detail::Array Out, class Keep, GpuLab::DeviceArray Count>
void compactIf(const In& in, Out&& out, const Keep& keep, Count&& count,
               GpuLab::Stream stream = nullptr) {
    detail::compactAny<detail::Rest::Dropped>(in, out, keep, detail::countIn(count), stream);
}

/// As compactIf, with the other elements after the kept ones, also in their order. On the CPU, and
/// in place, it takes scratch memory of the input's size. Write the namespace before it, or else
/// a std::vector makes the compiler choose std::partition.
template <detail::Array In, detail::Array Out, class Keep>
std::size_t partition(const In& in, Out&& out, const Keep& keep, detail::Where<In> where = {}) {
    return detail::compactAny<detail::Rest::Appended>(in, out, keep, where);
}

template <GpuLab::DeviceArray In, detail::Array Out, class Keep, GpuLab::DeviceArray Count>
void partition(const In& in, Out&& out, const Keep& keep, Count&& count,
               GpuLab::Stream stream = nullptr) {
    detail::compactAny<detail::Rest::Appended>(in, out, keep, detail::countIn(count), stream);
}

struct SortOptions {
    /// Orders integer keys by this many low bits alone, as an unsigned number; ties keep their
    /// order. For keys from 0 to 2^keyBits - 1 that is the same result, sooner. The type's whole
    /// width is the usual order.
    std::optional<int> keyBits{};
    /// From the highest key down. Equal keys still keep their order.
    bool descending = false;
};

/// Sorts, with scratch memory about the size of the input. Bytes in which no keys differ cost no
/// pass.
///
/// Floats go -inf ... -0.0, +0.0 ... +inf, and then NaNs of either sign, in an order fixed by their
/// bits. No key's bits are changed.
template <GpuLab::HostArray In, GpuLab::HostArray Out>
void sortKeys(const In& in, Out&& out, GpuLab::Device device = GpuLab::Device::Auto,
              const SortOptions& options = {}) {
    detail::sortHost(detail::describe(in, out), {}, options, device);
}

template <GpuLab::DeviceArray In, GpuLab::DeviceArray Out>
void sortKeys(const In& in, Out&& out, GpuLab::Stream stream = nullptr,
              const SortOptions& options = {}) {
    detail::sortDevice(detail::describe(in, out), {}, options, stream);
}

/// Sorts as sortKeys does, and moves each value with its key. Equal keys keep their order.
/// Values may be of any trivially copyable type, also from a .cpp file.
template <GpuLab::HostArray KeysIn, GpuLab::HostArray KeysOut, GpuLab::HostArray ValuesIn,
          GpuLab::HostArray ValuesOut>
void sortPairs(const KeysIn& keysIn, KeysOut&& keysOut, const ValuesIn& valuesIn,
               ValuesOut&& valuesOut, GpuLab::Device device = GpuLab::Device::Auto,
               const SortOptions& options = {}) {
    detail::sortHost(detail::describe(keysIn, keysOut), detail::describeValues(valuesIn, valuesOut),
                     options, device);
}

template <GpuLab::DeviceArray KeysIn, GpuLab::DeviceArray KeysOut, GpuLab::DeviceArray ValuesIn,
          GpuLab::DeviceArray ValuesOut>
void sortPairs(const KeysIn& keysIn, KeysOut&& keysOut, const ValuesIn& valuesIn,
               ValuesOut&& valuesOut, GpuLab::Stream stream = nullptr,
               const SortOptions& options = {}) {
    detail::sortDevice(detail::describe(keysIn, keysOut),
                       detail::describeValues(valuesIn, valuesOut), options, stream);
}

} // namespace StreamCompaction
