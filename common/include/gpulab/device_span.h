#pragma once

#include <cstddef>
#include <type_traits>

#include <gpulab/error.h>

namespace GpuLab {

/// A view of GPU memory. It has no iterators and no [], so host code cannot read it by mistake.
template <class T>
class DeviceSpan {
public:
    DeviceSpan() = default;
    DeviceSpan(T* data, std::size_t size) : data_(data), size_(size) {}

    template <class U>
        requires std::is_same_v<const U, T>
    DeviceSpan(DeviceSpan<U> other) : data_(other.data()), size_(other.size()) {}

    T* data() const { return data_; }
    std::size_t size() const { return size_; }
    std::size_t sizeBytes() const { return size_ * sizeof(T); }
    bool empty() const { return size_ == 0; }

    /// Throws InputError if the range does not lie within this one.
    DeviceSpan subspan(std::size_t offset, std::size_t count) const {
        if (offset > size_ || count > size_ - offset) {
            throw InputError("DeviceSpan::subspan: the range runs past the end of the span");
        }
        return {data_ + offset, count};
    }
    DeviceSpan first(std::size_t count) const { return subspan(0, count); }

private:
    T* data_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace GpuLab
