// The untyped calls under stream_compaction.h. Not for direct use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include <gpulab/arrays.h>
#include <gpulab/device.h>

namespace StreamCompaction::detail {

enum class ScanKind { Exclusive, Inclusive };
enum class NumberKind { Signed, Unsigned, Float };

/// An input and an output array of one element type.
struct Arrays {
    const void* in = nullptr;
    void* out = nullptr;
    std::size_t inSize = 0;
    std::size_t outSize = 0;
    std::size_t elementBytes = 0; ///< 0 for the values of a sort that has none.
    NumberKind kind = NumberKind::Unsigned;
};

template <class In, class Out>
Arrays describe(const In& in, Out& out) {
    using T = GpuLab::ElementOf<In>;
    static_assert(GpuLab::OutputFor<Out, In>, "the output must be writable, of the input's type");
    static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                  "elements must be 32- or 64-bit integers or floats");
    constexpr NumberKind kind = std::is_floating_point_v<T> ? NumberKind::Float
                                : std::is_signed_v<T>       ? NumberKind::Signed
                                                            : NumberKind::Unsigned;
    return {std::data(in), std::data(out), std::size(in), std::size(out), sizeof(T), kind};
}

void scanHost(const Arrays& arrays, ScanKind kind, GpuLab::Device device);
void scanDevice(const Arrays& arrays, ScanKind kind, GpuLab::Stream stream);
std::size_t compactHost(const Arrays& arrays, GpuLab::Device device);
void compactDevice(const Arrays& arrays, GpuLab::DeviceSpan<std::uint64_t> count,
                   GpuLab::Stream stream);
GpuLab::Device sortHost(const Arrays& keys, const Arrays& values, std::optional<int> keyBits,
                        GpuLab::Device device);
void sortDevice(const Arrays& keys, const Arrays& values, std::optional<int> keyBits,
                GpuLab::Stream stream);

} // namespace StreamCompaction::detail
