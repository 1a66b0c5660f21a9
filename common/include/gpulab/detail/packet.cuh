#pragma once

#include <cstddef>
#include <cstdint>

namespace GpuLab::detail {

/// 16 bytes of T: the most that one thread moves in one instruction.
template <class T>
struct alignas(16) Packet {
    static constexpr unsigned size = 16 / sizeof(T);
    T item[size];
};

__device__ inline bool startsPacket(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) % 16 == 0;
}

/// The elements that come before an array's first 16-byte boundary.
template <class T>
__host__ __device__ unsigned itemsBeforePackets(const T* array) {
    return static_cast<unsigned>((0 - reinterpret_cast<std::uintptr_t>(array)) % 16 / sizeof(T));
}

/// The same, of an array that may end sooner.
template <class T>
__host__ __device__ std::size_t itemsBeforePackets(const T* array, std::size_t size) {
    const std::size_t count = itemsBeforePackets(array);
    return count < size ? count : size;
}

} // namespace GpuLab::detail
