// Where work runs. The algorithms that are made of other operations take a Place, and so are
// written once for both processors.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include <gpulab/detail/current_gpu.h>
#include <gpulab/detail/if_cuda.h>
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

struct Place {
    bool onGpu = false;
    GpuLab::Stream stream = nullptr;
};

/// Uninitialised temporary memory in a place.
template <class T>
class Workspace {
public:
    Workspace(std::size_t size, Place place) : host_(place.onGpu ? 0 : size) {
        if (place.onGpu) {
            device_.emplace(size, place.stream);
        }
    }

    T* data() { return device_ ? device_->data() : host_.data(); }

private:
    GpuLab::HostBuffer<T> host_;
    std::optional<DeviceScratch<T>> device_;
};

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

} // namespace TensorKernels::detail
