// Temporary memory that outlives a call, so that the next call allocates nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <gpulab/buffer.h>
#include <gpulab/device.h>

namespace GpuLab::detail {

struct ScratchBlock;

/// A loan from the scratch pool, for work queued on one stream while the lease lives.
class ScratchLease {
public:
    /// A tagged block starts as zeros, and each loan has a new nonzero tag, so a kernel that writes
    /// the tag beside its data can tell it from leftovers and needs no clearing pass.
    enum class Kind { Plain, Tagged };

    ScratchLease(std::size_t bytes, Stream stream, Kind kind = Kind::Plain);
    ScratchLease(const ScratchLease&) = delete;
    ScratchLease& operator=(const ScratchLease&) = delete;
    ~ScratchLease();

    void* data() const { return data_; }
    std::uint32_t tag() const { return tag_; }

private:
    ScratchBlock* block_ = nullptr; // Null while a graph is captured: the graph owns the memory.
    void* data_ = nullptr;
    std::size_t bytes_;
    Stream stream_;
    std::uint32_t tag_ = 1;
};

/// The most bytes on loan at once since the last call.
std::size_t takeScratchPeak();

/// Of all the blocks that are kept.
std::size_t pooledScratchBytes();

/// Uninitialised GPU memory for work queued on `stream` while this object lives.
template <class T>
class DeviceScratch {
public:
    DeviceScratch(std::size_t size, Stream stream)
        : lease_(byteCount(size, sizeof(T)), stream), size_(size) {}

    T* data() const { return static_cast<T*>(lease_.data()); }
    DeviceSpan<T> span() const { return {data(), size_}; }

private:
    ScratchLease lease_;
    std::size_t size_;
};

/// Host memory that a caller keeps between calls of a CPU rung.
class HostScratch {
public:
    /// Uninitialised, and valid until the next call.
    template <class T>
    std::span<T> get(std::size_t size) {
        const std::size_t bytes = byteCount(size, sizeof(T));
        if (bytes > buffer_.size()) {
            buffer_ = {};
            buffer_ = HostBuffer<std::byte>(bytes);
        }
        return {reinterpret_cast<T*>(buffer_.data()), size};
    }

private:
    HostBuffer<std::byte> buffer_;
};

} // namespace GpuLab::detail
