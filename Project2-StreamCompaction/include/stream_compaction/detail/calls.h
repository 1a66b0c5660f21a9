// The untyped calls under stream_compaction.h. Not for direct use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <type_traits>

#include <gpulab/arrays.h>
#include <gpulab/detail/target.h>

namespace StreamCompaction {

struct SortOptions;

namespace detail {

using namespace GpuLab::detail;
using GpuLab::Stream;

enum class ScanKind { Exclusive, Inclusive };
enum class NumberKind { Signed, Unsigned, Float };

/// The types that the library has been compiled for.
template <class T>
concept Number = std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

/// An input and an output array.
struct Arrays {
    const void* in = nullptr;
    void* out = nullptr;
    std::size_t inSize = 0;
    std::size_t outSize = 0;
    std::size_t elementBytes = 0; ///< 0 for the values of a sort that has none.
    NumberKind kind = NumberKind::Unsigned;
    std::size_t outElementBytes = elementBytes; ///< A scan may widen.
};

template <class In, class Out>
Arrays describeAny(const In& in, Out& out) {
    using T = GpuLab::ElementOf<In>;
    constexpr NumberKind kind = std::is_floating_point_v<T> ? NumberKind::Float
                                : std::is_signed_v<T>       ? NumberKind::Signed
                                                            : NumberKind::Unsigned;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an element may be a pointer
    return {dataOf(in),
            dataOf(out),
            std::size(in),
            std::size(out),
            sizeof(T),
            kind,
            sizeof(GpuLab::ElementOf<Out>)};
}

template <class In, class Out>
Arrays describeValues(const In& in, Out& out) {
    static_assert(GpuLab::OutputFor<Out, In>, "the output must be writable, of the input's type");
    static_assert(std::is_trivially_copyable_v<GpuLab::ElementOf<In>>,
                  "elements must be trivially copyable");
    if constexpr (GpuLab::OutputFor<Out, In>) {
        return describeAny(in, out);
    } else {
        return {};
    }
}

template <class In, class Out>
Arrays describe(const In& in, Out& out) {
    static_assert(Number<GpuLab::ElementOf<In>>,
                  "elements must be 32- or 64-bit integers or floats");
    return describeValues(in, out);
}

inline const char* nameOf(ScanKind kind) {
    return kind == ScanKind::Inclusive ? "inclusiveScan" : "exclusiveScan";
}

void scanHost(const Arrays& arrays, ScanKind kind, GpuLab::Device device);
void scanDevice(const Arrays& arrays, ScanKind kind, Stream stream);
std::size_t compactHost(const Arrays& arrays, GpuLab::Device device);
void compactDevice(const Arrays& arrays, GpuLab::DeviceSpan<std::uint64_t> count, Stream stream);
GpuLab::Device sortHost(const Arrays& keys, const Arrays& values, const SortOptions& options,
                        GpuLab::Device device);
void sortDevice(const Arrays& keys, const Arrays& values, const SortOptions& options,
                Stream stream);

/// What else a compaction is given.
struct Extras {
    std::optional<std::size_t> flagCount{};
    std::span<const std::byte> flags{};
    std::optional<GpuLab::DeviceSpan<std::uint64_t>> count{};
};

/// Checks the arguments, and runs work that was compiled in the caller's file. That is for the
/// processor where the arrays are.
void runCallersWork(const char* name, Target target, const Arrays& arrays, const Extras& extras,
                    const std::function<void()>& work);

} // namespace detail
} // namespace StreamCompaction
