// The calls that take a user's type or function, and so are compiled in the user's file. Each
// states its rules first and compiles nothing more if one is broken, which keeps the error short.
#pragma once

#include <stream_compaction/detail/threaded_compact.h>
#include <stream_compaction/detail/threaded_scan.h>
#if defined(__CUDACC__) && defined(GPULAB_HAS_CUDA)
#define GPULAB_COMPILES_KERNELS
#include <stream_compaction/detail/tuned_compact.cuh>
#include <stream_compaction/detail/tuned_scan.cuh>
#endif

namespace StreamCompaction::detail {

template <class A>
concept Array = GpuLab::HostArray<A> || GpuLab::DeviceArray<A>;

/// A call's last argument.
template <class A>
using Where = std::conditional_t<GpuLab::DeviceArray<A>, Stream, GpuLab::Device>;

/// A stream may be written as 0 or NULL.
template <class Op>
concept Operator = !std::is_convertible_v<Op, Stream> &&
                   !std::is_convertible_v<const Op&, GpuLab::Device> && !std::is_integral_v<Op>;

/// On the host that includes std::vector<bool>.
template <class Keep>
concept Flags =
    GpuLab::DeviceArray<Keep> || requires(const Keep& flags) { flags[std::size(flags)]; };

/// Threads share a function of the caller's. One whose call is not const is copied for each call.
template <class Function>
auto sharedOnHost(const Function& function) {
    if constexpr (std::is_same_v<Function, Plus>) {
        return function;
    } else {
        return [&function](const auto&... elements) {
            if constexpr (std::is_invocable_v<const Function&, decltype(elements)...>) {
                return std::invoke(function, elements...);
            } else {
                return std::invoke(std::decay_t<Function>(function), elements...);
            }
        };
    }
}

template <class In, class Out>
constexpr bool checkArrays() {
    constexpr bool areTogether = GpuLab::DeviceArray<In> == GpuLab::DeviceArray<Out>;
    static_assert(areTogether, "the arrays must be all on the host, or all on the GPU");
    constexpr bool isWritable = !std::is_const_v<Pointee<Out>>;
    static_assert(isWritable, "the output must be writable");
    constexpr bool areBytes = std::is_trivially_copyable_v<GpuLab::ElementOf<In>> &&
                              std::is_trivially_copyable_v<GpuLab::ElementOf<Out>>;
    static_assert(areBytes, "elements must be trivially copyable");
    return areTogether && isWritable && areBytes;
}

template <class T, class Function, std::size_t MostBytes>
constexpr bool checkKernel() {
#ifdef GPULAB_COMPILES_KERNELS
    constexpr bool hasKernels = true;
#else
    constexpr bool hasKernels = false;
#endif
    static_assert(
        hasKernels || sizeof(T) == 0,
        "on GPU arrays, this call needs a .cu file, and a GpuLab that was built with CUDA");
    constexpr bool isObject = std::is_class_v<Function> || std::is_array_v<Function>;
    static_assert(
        isObject,
        "on the GPU, pass a __device__ lambda or a function object, or flags as a DeviceSpan");
    static_assert(sizeof(T) <= MostBytes,
                  "on the GPU, an element may have 512 bytes for a scan, and otherwise 4096");
    return hasKernels && isObject && sizeof(T) <= MostBytes;
}

template <class In, class Out, class Op>
constexpr bool checkScan() {
    using From = GpuLab::ElementOf<In>;
    using T = GpuLab::ElementOf<Out>;
    constexpr bool narrows =
        std::is_arithmetic_v<From> && std::is_arithmetic_v<T> &&
        (sizeof(From) > sizeof(T) || (std::is_floating_point_v<From> && std::is_integral_v<T>));
    constexpr bool converts = std::is_constructible_v<T, const From&> && !narrows;
    static_assert(converts, "the output's type must be the input's, or a wider one");
    constexpr bool adds =
        !std::is_same_v<Op, Plus> || (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>);
    static_assert(adds, "to scan anything but numbers, pass an operator");
    if constexpr (!checkArrays<In, Out>() || !converts || !adds) {
        return false;
    } else if constexpr (GpuLab::DeviceArray<In>) {
        return checkKernel<T, Op, 512>();
    } else {
        constexpr bool isOperator = requires(Op& op, const T& x) { static_cast<T>(op(x, x)); };
        static_assert(
            isOperator,
            "op(a, b) must run on the host, take two of the output's elements, and give one");
        return isOperator;
    }
}

template <class In, class Out, class Op>
void scanAny(const In& in, Out& out, const std::optional<GpuLab::ElementOf<Out>>& first,
             const Op& op, ScanKind kind, Where<In> where) {
    if constexpr (checkScan<In, Out, Op>()) {
        runCallersWork(nameOf(kind), where, describeAny(in, out), {}, [&] {
            if constexpr (GpuLab::DeviceArray<In>) {
                scanOnGpu(dataOf(in), dataOf(out), std::size(in), first, op, kind, where);
            } else {
                scanOnCpu(dataOf(in), dataOf(out), std::size(in), first, sharedOnHost(op), kind);
            }
        });
    }
}

/// The library has the instances for numbers of one type, which a .cpp file can run on the GPU too.
template <class In, class Out>
void scanSums(const In& in, Out& out, ScanKind kind, Where<In> where) {
    using T = GpuLab::ElementOf<Out>;
    if constexpr (!std::is_arithmetic_v<T>) {
        static_cast<void>(checkScan<In, Out, Plus>());
    } else if constexpr (!Number<T> || !std::is_same_v<GpuLab::ElementOf<In>, T>) {
        scanAny(in, out, T{}, Plus{}, kind, where);
    } else if constexpr (!checkArrays<In, Out>()) {
        return;
    } else if constexpr (GpuLab::DeviceArray<In>) {
        scanDevice(describe(in, out), kind, where);
    } else {
        scanHost(describe(in, out), kind, where);
    }
}

template <class In, class Out, class Keep>
constexpr bool checkCompaction() {
    using T = GpuLab::ElementOf<In>;
    constexpr bool isOneType = std::is_same_v<T, GpuLab::ElementOf<Out>>;
    static_assert(isOneType, "the output must be of the input's type");
    constexpr bool areTogether =
        !Flags<Keep> || GpuLab::DeviceArray<Keep> == GpuLab::DeviceArray<In>;
    static_assert(areTogether, "the flags must be where the arrays are, on the host or the GPU");
    if constexpr (!checkArrays<In, Out>() || !isOneType || !areTogether) {
        return false;
    } else if constexpr (GpuLab::DeviceArray<In>) {
        return checkKernel<T, Keep, 4096>();
    } else {
        constexpr bool judges =
            Flags<Keep> || requires(Keep& keep, const T& x) { static_cast<bool>(keep(x)); };
        static_assert(judges, "keep must be an array of flags, or run on the host, take a const "
                              "element and give a bool");
        return judges;
    }
}

template <class Count>
GpuLab::DeviceSpan<std::uint64_t> countIn(Count& count) {
    static_assert(std::is_same_v<Pointee<Count>, std::uint64_t>,
                  "the count must be a writable GPU array of std::uint64_t");
    return {reinterpret_cast<std::uint64_t*>(dataOf(count)), count.size()};
}

template <class Keep>
Extras extrasOf(const Keep& keep) {
    Extras extras;
    if constexpr (Flags<Keep>) {
        extras.flagCount = std::size(keep);
    }
    if constexpr (Array<Keep>) {
        extras.flags = std::as_bytes(std::span(dataOf(keep), std::size(keep)));
    }
    return extras;
}

inline const char* nameOf(Rest rest) {
    return rest == Rest::Dropped ? "compactIf" : "partition";
}

#ifdef GPULAB_COMPILES_KERNELS
template <Rest TheRest, class In, class Out, class Keep>
void queueCompaction(const In& in, Out& out, const Keep& keep, std::uint64_t* count,
                     Stream stream) {
    if constexpr (Flags<Keep>) {
        const IsFlagged<GpuLab::ElementOf<Keep>> isFlagged{dataOf(keep)};
        compactOnGpu<TheRest>(dataOf(in), dataOf(out), std::size(in), isFlagged, count, stream);
    } else {
        compactOnGpu<TheRest>(dataOf(in), dataOf(out), std::size(in), Satisfies<Keep>{keep}, count,
                              stream);
    }
}
#endif

template <Rest TheRest, class In, class Out, class Keep>
std::size_t compactAny(const In& in, Out& out, const Keep& keep, Where<In> where) {
    std::uint64_t kept = 0;
    if constexpr (checkCompaction<In, Out, Keep>()) {
        runCallersWork(nameOf(TheRest), where, describeAny(in, out), extrasOf(keep), [&] {
            if constexpr (GpuLab::DeviceArray<In>) {
                const DeviceScratch<std::uint64_t> count(1, where);
                queueCompaction<TheRest>(in, out, keep, count.data(), where);
                downloadBytes(count.data(), &kept, sizeof(kept), where);
            } else {
                const auto isKept = [&]([[maybe_unused]] const auto& element,
                                        [[maybe_unused]] std::size_t index) {
                    if constexpr (Flags<Keep>) {
                        return static_cast<bool>(keep[index]);
                    } else {
                        return static_cast<bool>(sharedOnHost(keep)(element));
                    }
                };
                HostScratch scratch;
                kept =
                    compactOnCpu<TheRest>(dataOf(in), dataOf(out), std::size(in), isKept, scratch);
            }
        });
    }
    return kept;
}

template <Rest TheRest, class In, class Out, class Keep>
void compactAny(const In& in, Out& out, const Keep& keep, GpuLab::DeviceSpan<std::uint64_t> count,
                Stream stream) {
    if constexpr (checkCompaction<In, Out, Keep>()) {
        Extras extras = extrasOf(keep);
        extras.count = count;
        runCallersWork(nameOf(TheRest), stream, describeAny(in, out), extras,
                       [&] { queueCompaction<TheRest>(in, out, keep, count.data(), stream); });
    }
}

} // namespace StreamCompaction::detail
