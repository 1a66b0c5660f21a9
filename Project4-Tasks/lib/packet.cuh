#pragma once

#include <cstddef>
#include <cstdint>

namespace Tasks::detail {

/// The 16 bytes that a thread can move in one instruction.
template <class T>
struct alignas(16) Packet {
    static constexpr unsigned size = 16 / sizeof(T);
    T values[size];
};

/// How many of an array's values come before its first whole packet.
template <class T>
__host__ __device__ std::size_t countBeforePackets(const T* values, std::size_t size) {
    const std::size_t count = (16 - reinterpret_cast<std::uintptr_t>(values) % 16) % 16 / sizeof(T);
    return count < size ? count : size;
}

} // namespace Tasks::detail
