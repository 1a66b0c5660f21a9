// digits / 10^decimals as the nearest double, for the up to 19 digits that programs print.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace GpuLab::Files {

inline constexpr unsigned maxDecimals = 27; // 5^27 is the last power below 2^63.

/// 10^-k is just above bits * 2^exponent, and the top bit is set.
struct Reciprocal {
    std::uint64_t bits;
    int exponent;
};

inline constexpr auto reciprocalsOfTen = [] {
    std::array<Reciprocal, maxDecimals + 1> table{};
    std::uint64_t power = 1; // 5^k; the 2^k goes into the exponent.
    for (int k = 0; k <= static_cast<int>(maxDecimals); ++k, power *= 5) {
        Reciprocal quotient{1 / power, -k};
        for (std::uint64_t rest = 1 % power; quotient.bits >> 63 == 0; --quotient.exponent) {
            quotient.bits = 2 * quotient.bits + 2 * rest / power;
            rest = 2 * rest % power;
        }
        table[static_cast<std::size_t>(k)] = quotient;
    }
    return table;
}();

/// False, for about one number in a hundred, if it is too near halfway between two doubles to tell.
/// `digits` is not 0.
inline bool divideByPowerOfTen(std::uint64_t digits, unsigned decimals, double& value) {
    const Reciprocal reciprocal = reciprocalsOfTen[decimals];
    const int shift = std::countl_zero(digits);
    const std::uint64_t a = digits << shift;
    const std::uint64_t b = reciprocal.bits;
    // The top half of the product. Four truncations leave it short by less than 4, or 8 once
    // shifted.
    std::uint64_t product = (a >> 32) * (b >> 32) + ((a >> 32) * (b & 0xFFFFFFFF) >> 32) +
                            ((a & 0xFFFFFFFF) * (b >> 32) >> 32);
    const int spare = product >> 63 == 0 ? 1 : 0;
    product <<= spare;
    // A double keeps 53 of the 64 bits, and halfway is 0x400 in the other 11.
    if (((product + 8) & 0x7FF) - 0x400 <= 8) {
        return false;
    }
    const auto rounded = static_cast<std::int64_t>(((product >> 10) + 1) >> 1);
    const int exponent = reciprocal.exponent + 64 + 11 - shift - spare;
    value = static_cast<double>(rounded) *
            std::bit_cast<double>(static_cast<std::uint64_t>(1023 + exponent) << 52);
    return true;
}

} // namespace GpuLab::Files
