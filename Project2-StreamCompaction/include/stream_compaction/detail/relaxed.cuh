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

#else

template <class T>
__device__ T loadRelaxed(const T* address) {
    return *static_cast<const volatile T*>(address);
}

template <class T>
__device__ void storeRelaxed(T* address, T value) {
    *static_cast<volatile T*>(address) = value;
}

#endif

} // namespace StreamCompaction::detail
