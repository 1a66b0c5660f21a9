// The numbers that make up nearly every file, read without a branch for each digit.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "../text.h"

// The call would cost a fifth of a short number's time.
#ifdef _MSC_VER
#define GPULAB_ALWAYS_INLINE __forceinline
#else
#define GPULAB_ALWAYS_INLINE [[gnu::always_inline]] inline
#endif

namespace GpuLab::Files {

/// In place of a decimal mark that is not settled, or is the separator. No char equals it.
inline constexpr int noMark = 256;

/// The digits at the start of eight bytes, all handled at once.
struct DigitRun {
    unsigned count;
    std::uint64_t value;

    explicit DigitRun(const char* at) {
        static_assert(std::endian::native == std::endian::little);
        std::uint64_t word = 0;
        std::memcpy(&word, at, sizeof(word));
        // A digit becomes 0 to 9. Anything else has its top bit set, or gets it by adding 0x76.
        word ^= 0x3030303030303030;
        count = static_cast<unsigned>(
            std::countr_zero(((word + 0x7676767676767676) | word) & 0x8080808080808080) / 8);
        // Right-align the digits, and join neighbours into pairs, fours and the whole.
        word = word << (32 - 4 * count) << (32 - 4 * count);
        word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
        word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
        value = (word * 10000 + (word >> 32)) & 0xFFFFFFFF;
    }
};

inline constexpr std::array<std::uint64_t, 16> powersOfTen = [] {
    std::array<std::uint64_t, 16> powers{1};
    for (std::size_t k = 1; k < powers.size(); ++k) {
        powers[k] = 10 * powers[k - 1];
    }
    return powers;
}();

inline constexpr double signs[]{1, -1};

/// '+' and '-' are two apart, so one test finds either.
inline int signLength(char first) {
    return ((first - '+') & ~2) == 0 ? 1 : 0;
}

/// readPlainNumber for any length, and with an exponent.
const char* readLongNumber(const char* at, const char* limit, int mark, double& value);

/// Reads the number at `at`, and returns its end, or nullptr if it is not a plain one. `mark` is
/// the decimal mark, or noMark. A line end must come before `limit`, and 32 readable bytes after.
GPULAB_ALWAYS_INLINE const char* readPlainNumber(const char* at, const char* limit, int mark,
                                                 double& value) {
    // Commas, blanks and line ends all come before the point, the digits and the letters.
    if (static_cast<unsigned char>(at[1]) <= ',' && isDigit(at[0]) && at[1] != mark) {
        value = at[0] - '0';
        return at + 1;
    }
    const bool negative = *at == '-';
    const char* end = at + signLength(*at);
    const DigitRun whole(end);
    std::uint64_t digits = whole.value;
    std::uint64_t power = 1;
    end += whole.count;
    if (static_cast<unsigned char>(*end) <= ',' && *end != mark && whole.count > 0) {
        value = signs[negative] * static_cast<double>(static_cast<std::int64_t>(digits));
        return end;
    }
    if (*end == mark) {
        const DigitRun fraction(end + 1);
        power = powersOfTen[fraction.count];
        digits = digits * power + fraction.value;
        end += 1 + fraction.count;
    }
    if (whole.count % 8 == 0 || isDigit(*end) || (*end | 0x20) == 'e') {
        return readLongNumber(at, limit, mark, value);
    }
    // Up to 15 digits, both numbers are exact in a double, so their quotient is rounded correctly.
    value = signs[negative] * static_cast<double>(static_cast<std::int64_t>(digits)) /
            static_cast<double>(static_cast<std::int64_t>(power));
    return end;
}

} // namespace GpuLab::Files
