#include "plain_number.h"

#include <charconv>

#include "decimal.h"

namespace GpuLab::Files {
namespace {

// Slower, and takes any length and range.
const char* readByLibrary(const char* at, const char* limit, int mark, double& value) {
    if (mark == '.') {
        const auto [end, error] = std::from_chars(at, limit, value);
        return error == std::errc{} ? end : nullptr;
    }
    // from_chars knows only the point, so it gets a copy in which that is the mark and nothing
    // else.
    char copy[32];
    for (std::size_t i = 0; i < sizeof(copy); ++i) {
        copy[i] = at[i] == '.' ? ' ' : at[i] == mark ? '.' : at[i];
    }
    const auto [end, error] = std::from_chars(copy, copy + sizeof(copy), value);
    return error == std::errc{} && end < copy + sizeof(copy) ? at + (end - copy) : nullptr;
}

// Appends the digits at `at` to `digits`, which wraps around past 19 of them. Returns their end.
const char* takeDigits(const char* at, std::uint64_t& digits) {
    for (;;) {
        const DigitRun run(at);
        digits = digits * powersOfTen[run.count] + run.value;
        if (run.count < 8) {
            return at + run.count;
        }
        at += 8;
    }
}

} // namespace

const char* readLongNumber(const char* at, const char* limit, int mark, double& value) {
    const bool negative = *at == '-';
    const char* first = at + signLength(*at);
    at += *at == '+' ? 1 : 0; // from_chars takes no plus.
    std::uint64_t digits = 0;
    const char* end = takeDigits(first, digits);
    std::ptrdiff_t count = end - first;
    std::ptrdiff_t decimals = 0;
    if (*end == mark) {
        const char* fraction = end + 1;
        end = takeDigits(fraction, digits);
        decimals = end - fraction;
        count += decimals;
    }
    if (count == 0) {
        return nullptr;
    }
    if ((*end | 0x20) == 'e') {
        const char* power = end + (end[1] == '-' || end[1] == '+' ? 2 : 1);
        const DigitRun run(power);
        if (run.count == 0 || run.count > 3) {
            return readByLibrary(at, limit, mark, value);
        }
        decimals += (end[1] == '-' ? 1 : -1) * static_cast<std::ptrdiff_t>(run.value);
        end = power + run.count;
    }
    if (count <= 15 && decimals >= 0 && decimals <= 15) {
        const auto power =
            static_cast<std::int64_t>(powersOfTen[static_cast<std::size_t>(decimals)]);
        value = signs[negative] * static_cast<double>(static_cast<std::int64_t>(digits)) /
                static_cast<double>(power);
        return end;
    }
    if (count <= 19 && digits != 0 && decimals >= 0 && decimals <= std::ptrdiff_t{maxDecimals} &&
        divideByPowerOfTen(digits, static_cast<unsigned>(decimals), value)) {
        value *= signs[negative];
        return end;
    }
    return readByLibrary(at, limit, mark, value);
}

} // namespace GpuLab::Files
