// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): a random generator without state. Any
// block of any stream is computed directly, so a result does not depend on who computes it, the CPU
// or the GPU, or on the number of threads.
#pragma once

#include <cstdint>

#include <gpulab/detail/host_device.h>

namespace GpuLab {

struct PhiloxBlock {
    std::uint32_t word[4];
};

struct PhiloxKey {
    std::uint32_t word[2];
};

namespace detail {
struct WideProduct {
    std::uint32_t high;
    std::uint32_t low;
};

GPULAB_HOST_DEVICE constexpr WideProduct multiplyWide(std::uint32_t a, std::uint32_t b) {
#ifdef GPULAB_HAS_PTX
    // One instruction. From a 64-bit product nvcc makes two or three.
    if (!__builtin_is_constant_evaluated()) {
        WideProduct product{};
        asm("{ .reg .b64 t; mul.wide.u32 t, %2, %3; mov.b64 {%0, %1}, t; }"
            : "=r"(product.low), "=r"(product.high)
            : "r"(a), "r"(b));
        return product;
    }
#endif
    const std::uint64_t product = std::uint64_t{a} * b;
    return {static_cast<std::uint32_t>(product >> 32), static_cast<std::uint32_t>(product)};
}
} // namespace detail

/// Four random words: `counter` enciphered with `key`.
GPULAB_HOST_DEVICE constexpr PhiloxBlock philox(PhiloxBlock counter, PhiloxKey key) {
    for (int round = 0; round < 10; ++round) {
        const detail::WideProduct left = detail::multiplyWide(counter.word[0], 0xD2511F53);
        const detail::WideProduct right = detail::multiplyWide(counter.word[2], 0xCD9E8D57);
        counter = {{right.high ^ counter.word[1] ^ key.word[0], right.low,
                    left.high ^ counter.word[3] ^ key.word[1], left.low}};
        key.word[0] += 0x9E3779B9;
        key.word[1] += 0xBB67AE85;
    }
    return counter;
}

/// Block `index` of one of a seed's 2^64 independent streams.
GPULAB_HOST_DEVICE constexpr PhiloxBlock philox(std::uint64_t seed, std::uint64_t stream,
                                                std::uint64_t index) {
    return philox({{static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(index >> 32),
                    static_cast<std::uint32_t>(stream), static_cast<std::uint32_t>(stream >> 32)}},
                  {{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)}});
}

} // namespace GpuLab
