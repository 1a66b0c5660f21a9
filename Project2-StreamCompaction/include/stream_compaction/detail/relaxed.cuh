// Loads and stores through which running blocks talk. Each is atomic, bypasses L1, and orders
// nothing else. `volatile` would work too, but promises visibility to the CPU, and is slower.
#pragma once

#include <cstdint>

#include <gpulab/detail/host_device.h>

namespace StreamCompaction::detail {

#ifdef GPULAB_HAS_PTX

__device__ inline std::uint32_t loadRelaxed(const std::uint32_t* address) {
    std::uint32_t value = 0;
    asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(value) : "l"(address) : "memory");
    return value;
}

__device__ inline std::uint64_t loadRelaxed(const std::uint64_t* address) {
    std::uint64_t value = 0;
    asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
    return value;
}

__device__ inline void storeRelaxed(std::uint32_t* address, std::uint32_t value) {
    asm volatile("st.relaxed.gpu.u32 [%0], %1;" ::"l"(address), "r"(value) : "memory");
}

__device__ inline void storeRelaxed(std::uint64_t* address, std::uint64_t value) {
    asm volatile("st.relaxed.gpu.u64 [%0], %1;" ::"l"(address), "l"(value) : "memory");
}

/// Two neighbouring words in one request. Each is atomic, but not the two together.
__device__ inline ulonglong2 loadRelaxed(const ulonglong2* address) {
    ulonglong2 value{};
    asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];"
                 : "=l"(value.x), "=l"(value.y)
                 : "l"(address)
                 : "memory");
    return value;
}

__device__ inline void storeRelaxed(ulonglong2* address, ulonglong2 value) {
    asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};" ::"l"(address), "l"(value.x), "l"(value.y)
                 : "memory");
}

#else

template <class T>
__device__ T loadRelaxed(const T* address) {
    return *static_cast<const volatile T*>(address);
}

template <class T>
__device__ void storeRelaxed(T* address, T value) {
    *static_cast<volatile T*>(address) = value;
}

__device__ inline ulonglong2 loadRelaxed(const ulonglong2* address) {
    return {loadRelaxed(&address->x), loadRelaxed(&address->y)};
}

__device__ inline void storeRelaxed(ulonglong2* address, ulonglong2 value) {
    storeRelaxed(&address->x, value.x);
    storeRelaxed(&address->y, value.y);
}

#endif

} // namespace StreamCompaction::detail
