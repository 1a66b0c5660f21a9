#pragma once

#include <cstdint>

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

namespace StreamCompaction::detail {

using namespace GpuLab::detail;

/// 16 bytes of T: the most that one thread moves in one instruction.
template <class T>
struct alignas(16) Vector {
    static constexpr unsigned size = 16 / sizeof(T);
    T item[size];
};

__device__ inline bool isVectorAligned(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) % 16 == 0;
}

/// The elements that come before the first 16-byte boundary of an array.
template <class T>
__device__ unsigned itemsBeforeAligned(const T* array) {
    return static_cast<unsigned>((0 - reinterpret_cast<std::uintptr_t>(array)) % 16 / sizeof(T));
}

} // namespace StreamCompaction::detail
