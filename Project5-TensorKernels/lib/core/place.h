// Where work runs. The algorithms that are made of other operations take a Place, and so are
// written once for both processors.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include <gpulab/detail/call.h>
#include <gpulab/detail/current_gpu.h>
#include <gpulab/detail/parallel.h>
#include <gpulab/detail/scratch.h>
#include <gpulab/transfer.h>
#include <tensor_kernels/arrays.h>

namespace TensorKernels::detail {

using namespace GpuLab::detail;

template <class T>
inline constexpr double epsilonOf = std::numeric_limits<T>::epsilon();

/// A sum of squares below this may have lost digits to underflow.
template <class T>
inline constexpr double leastSafeSquare = std::numeric_limits<T>::min() / epsilonOf<T>;

/// Of two library functions, the one for T.
template <class T, class ForFloat, class ForDouble>
constexpr auto forType(ForFloat forFloat, ForDouble forDouble) {
    if constexpr (std::same_as<T, float>) {
        return forFloat;
    } else {
        return forDouble;
    }
}

/// On the GPU these two wait for the stream.
template <class T>
std::vector<T> fetch(const T* values, std::size_t size, Place place) {
    return place.onGpu ? GpuLab::toHost(GpuLab::DeviceSpan(values, size), place.stream)
                       : std::vector<T>(values, values + size);
}

template <class T>
void store(const std::vector<T>& values, T* to, Place place) {
    if (place.onGpu) {
        GpuLab::upload(values, GpuLab::DeviceSpan(to, values.size()), place.stream);
    } else {
        std::copy(values.begin(), values.end(), to);
    }
}

/// Temporary memory in a place, which is uninitialised unless it is given values.
template <class T>
class Workspace {
public:
    Workspace(std::size_t size, Place place) : host_(place.onGpu ? 0 : size) {
        if (place.onGpu) {
            device_.emplace(size, place.stream);
        }
    }
    Workspace(const std::vector<T>& values, Place place) : Workspace(values.size(), place) {
        store(values, data(), place);
    }

    T* data() { return device_ ? device_->data() : host_.data(); }

private:
    GpuLab::HostBuffer<T> host_;
    std::optional<DeviceScratch<T>> device_;
};

/// The same for the steps of a loop, which need different sizes.
template <class T>
class GrowingWorkspace {
public:
    explicit GrowingWorkspace(Place place) : place_(place) {}

    /// Uninitialised, and valid until the next call.
    T* get(std::size_t size) {
        if (!memory_ || size > size_) {
            memory_.emplace(size, place_);
            size_ = size;
        }
        return memory_->data();
    }

private:
    Place place_;
    std::size_t size_ = 0;
    std::optional<Workspace<T>> memory_;
};

} // namespace TensorKernels::detail
