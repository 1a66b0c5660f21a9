#include <gpulab/detail/call.h>

#include <algorithm>
#include <list>

#include <gpulab/detail/current_gpu.h>
#include <gpulab/detail/scratch.h>

namespace GpuLab {

void requireGpu(std::string_view call) {
    if (!hasGpu()) {
        throw DeviceError(std::string(call) + " needs a GPU: " + whyNoGpu());
    }
}

namespace detail {

std::string describeSizes(const Sizes& sizes) {
    std::string text;
    for (const std::size_t size : sizes) {
        text += (text.empty() ? "" : " x ") + std::to_string(size);
    }
    return text;
}

std::size_t productOf(const Sizes& sizes) {
    std::size_t product = 1;
    for (const std::size_t size : sizes) {
        product = size != 0 && product > SIZE_MAX / size ? SIZE_MAX : product * size;
    }
    return product;
}

bool overlap(std::span<const std::byte> first, std::span<const std::byte> second) {
    return !first.empty() && !second.empty() &&
           std::less{}(first.data(), second.data() + second.size()) &&
           std::less{}(second.data(), first.data() + first.size());
}

void Call::check(Array array, std::size_t size, const Sizes& shape) {
    if (size != productOf(shape)) {
        refuse(std::string(array.name) + " must be " + describeSizes(shape) + ", and has " +
               std::to_string(size) + " elements");
    }
    for (const Array& other : arrays_) {
        if ((array.isOutput || other.isOutput) && overlap(array.bytes, other.bytes)) {
            refuse(std::string(array.name) + " overlaps " + other.name +
                   "; an output needs memory of its own");
        }
    }
    arrays_.push_back(std::move(array));
}

void Call::runInPlace(Place place, const std::function<void(Place)>& work) const {
    for (const Array& array : arrays_) {
        array.moveTo(array.bytes.data());
    }
    work(place);
}

void Call::runWithTransfers(const std::function<void(Place)>& work) const {
    std::list<ScratchLease> copies;
    for (const Array& array : arrays_) {
        array.moveTo(copies.emplace_back(array.bytes.size(), nullptr).data());
        if (!array.isOutput) {
            uploadBytes(array.bytes.data(), copies.back().data(), array.bytes.size(), nullptr);
        }
    }
    work({.onGpu = true});
    auto copy = copies.begin();
    for (const Array& array : arrays_) {
        if (array.isOutput) {
            downloadBytes(copy->data(), array.bytes.data(), array.bytes.size(), nullptr);
        }
        ++copy;
    }
}

void Call::runOnGpu(const std::function<void(Place)>& work) const {
    // Our next launch check would take the error for its own, after the kernel had changed the
    // data.
    checkPendingError(name_ + " did not start: an earlier CUDA call had failed");
    try {
        target_.isResident ? runInPlace({true, target_.stream}, work) : runWithTransfers(work);
    } catch (const OutOfMemoryError& error) {
        throw OutOfMemoryError(name_, error.what());
    } catch (const DeviceError& error) {
        throw DeviceError(name_, error.what());
    }
}

Device Call::run(Cost cost, const std::function<void(Place)>& work) {
    const bool needsGpu = target_.device == Device::Gpu;
    if (needsGpu) {
        requireGpu(name_);
    }
    if (std::ranges::any_of(arrays_, &Array::isOutput) &&
        std::ranges::none_of(arrays_,
                             [](auto& array) { return array.isOutput && !array.bytes.empty(); })) {
        return needsGpu ? Device::Gpu : Device::Cpu;
    }
    for (const Array& array : arrays_) {
        cost.busBytes += static_cast<double>(array.bytes.size());
    }
    if (needsGpu || (target_.device == Device::Auto && isGpuFaster(cost))) {
        try {
            runOnGpu(work);
            return Device::Gpu;
        } catch (const OutOfMemoryError&) {
            if (needsGpu) {
                throw;
            }
        }
    }
    runInPlace({}, work);
    return Device::Cpu;
}

} // namespace detail
} // namespace GpuLab
