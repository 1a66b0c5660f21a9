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

/// Four random words: `counter` enciphered with `key`.
GPULAB_HOST_DEVICE constexpr PhiloxBlock philox(PhiloxBlock counter, PhiloxKey key) {
    for (int round = 0; round < 10; ++round) {
        const std::uint64_t left = std::uint64_t{0xD2511F53} * counter.word[0];
        const std::uint64_t right = std::uint64_t{0xCD9E8D57} * counter.word[2];
        counter = {{static_cast<std::uint32_t>(right >> 32) ^ counter.word[1] ^ key.word[0],
                    static_cast<std::uint32_t>(right),
                    static_cast<std::uint32_t>(left >> 32) ^ counter.word[3] ^ key.word[1],
                    static_cast<std::uint32_t>(left)}};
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
