// What the bindings share. The .pyi files describe them, and the Python files make their arguments
// ready.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <gpulab/device.h>
#include <gpulab/device_span.h>

namespace Bindings {

using nanobind::arg;

using Input = nanobind::ndarray<nanobind::ro, nanobind::c_contig>;
using Output = nanobind::ndarray<nanobind::c_contig>;
template <class T>
using HostInput = nanobind::ndarray<const T, nanobind::c_contig, nanobind::device::cpu>;

/// The Device for host arrays; the number of the arrays' GPU, or -1; and the stream there.
using Where = std::tuple<int, int, std::uintptr_t>;

/// These two give a call the arrays and the last argument that it takes in their memory.
struct OnHost {
    static constexpr bool isGpu = false;
    GpuLab::Device where;

    template <class T, class Array>
    static std::span<T> view(const Array& array) {
        return {static_cast<T*>(array.data()), array.nbytes() / sizeof(T)};
    }
};

struct OnGpu {
    static constexpr bool isGpu = true;
    GpuLab::Stream where;

    template <class T, class Array>
    static GpuLab::DeviceSpan<T> view(const Array& array) {
        return {static_cast<T*>(array.data()), array.nbytes() / sizeof(T)};
    }
};

/// Makes a GPU the thread's current one while this lives.
class ChosenGpu {
public:
    explicit ChosenGpu(int gpu);
    ChosenGpu(const ChosenGpu&) = delete;
    ChosenGpu& operator=(const ChosenGpu&) = delete;
    ~ChosenGpu();

private:
    int before_ = 0;
};

/// Returns work(OnHost) or work(OnGpu), without the GIL. Taking that back can cost a thread's whole
/// turn, 5 ms, so a little work on the CPU keeps it.
template <class Work>
auto runAt(const Where& where, std::size_t size, Work work) {
    constexpr std::size_t quickSize = 4096;
    const auto [number, gpu, stream] = where;
    const auto device = static_cast<GpuLab::Device>(number);
    std::optional<nanobind::gil_scoped_release> released;
    if (gpu >= 0 || device == GpuLab::Device::Gpu || size > quickSize) {
        released.emplace();
    }
    if (gpu < 0) {
        return work(OnHost{device});
    }
    const ChosenGpu chosen(gpu);
    return work(
        OnGpu{reinterpret_cast<GpuLab::Stream>(stream)}); // NOLINT(performance-no-int-to-ptr)
}

/// Returns visit(T{}) for the one of the types that the array holds.
template <class T, class... Others, class Array, class Visit>
auto withType(const Array& array, Visit visit) {
    if (array.dtype() == nanobind::dtype<T>()) {
        return visit(T{});
    }
    if constexpr (sizeof...(Others) > 0) {
        return withType<Others...>(array, visit);
    } else {
        throw nanobind::type_error("a GPU array must hold float32, float64 or integers");
    }
}

/// It takes the values over. Without a shape, it is a vector.
template <class T>
nanobind::object toNumpy(std::vector<T> values, std::vector<std::size_t> shape = {}) {
    auto* const owned = new std::vector<T>(std::move(values));
    const nanobind::capsule owner(
        owned, [](void* held) noexcept { delete static_cast<std::vector<T>*>(held); });
    if (shape.empty()) {
        shape = {owned->size()};
    }
    return nanobind::ndarray<nanobind::numpy, T>(owned->data(), shape.size(), shape.data(), owner)
        .cast();
}

/// One member of each result, as an array of T.
template <class T, class Result, class Member>
nanobind::object columnOf(const std::vector<Result>& results, Member Result::* member) {
    std::vector<T> column;
    column.reserve(results.size());
    for (const Result& result : results) {
        column.push_back(static_cast<T>(result.*member));
    }
    return toNumpy(std::move(column));
}

inline const char* nameOf(GpuLab::Device device) {
    return device == GpuLab::Device::Gpu ? "gpu" : "cpu";
}

/// To ValueError, MemoryError and RuntimeError.
void translateErrors();

void bindLines(nanobind::module_& module);
void bindLists(nanobind::module_& module);
void bindRobust(nanobind::module_& module);

} // namespace Bindings
