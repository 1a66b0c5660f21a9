// Move-only, uninitialised arrays. The constructors throw OutOfMemoryError; those of DeviceBuffer
// and PinnedBuffer throw DeviceError without a GPU.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include <gpulab/detail/memory.h>
#include <gpulab/device_span.h>

namespace GpuLab {
namespace detail {

template <class T, Memory Kind>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>, "a buffer's elements are copied as bytes");
    static constexpr bool onGpu = Kind == Memory::Gpu;
    template <class U>
    using Span = std::conditional_t<onGpu, DeviceSpan<U>, std::span<U>>;

public:
    Buffer() = default;
    explicit Buffer(std::size_t size)
        : data_(size == 0 ? nullptr : Allocator<Kind>::allocate(byteCount(size, sizeof(T)))),
          size_(size) {}
    Buffer(Buffer&& other) noexcept
        : data_(std::move(other.data_)), size_(std::exchange(other.size_, 0)) {}
    Buffer& operator=(Buffer&& other) noexcept {
        data_ = std::move(other.data_);
        size_ = std::exchange(other.size_, 0);
        return *this;
    }

    T* data() { return static_cast<T*>(data_.get()); }
    const T* data() const { return static_cast<const T*>(data_.get()); }
    std::size_t size() const { return size_; }
    Span<T> span() { return {data(), size_}; }
    Span<const T> span() const { return {data(), size_}; }

private:
    std::unique_ptr<void, Allocator<Kind>> data_;
    std::size_t size_ = 0;
};

} // namespace detail

/// GPU memory. span() is a DeviceSpan.
template <class T>
using DeviceBuffer = detail::Buffer<T, detail::Memory::Gpu>;

/// Page-locked host memory, which the GPU copies at the full speed of the bus.
template <class T>
using PinnedBuffer = detail::Buffer<T, detail::Memory::Pinned>;

/// Ordinary host memory, without the clearing pass of std::vector.
template <class T>
using HostBuffer = detail::Buffer<T, detail::Memory::Host>;

} // namespace GpuLab
