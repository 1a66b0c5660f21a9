#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

#include <gpulab/error.h>
#include <gpulab/harness/program.h>

namespace GpuLab::Harness {
namespace {

template <class T>
std::optional<T> parseAll(std::string_view text) {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(value)
                                                                    : std::nullopt;
}

} // namespace

std::size_t parseSize(const std::string& text) {
    if (const auto whole = parseAll<std::size_t>(text)) {
        return *whole;
    }
    std::optional<double> value = parseAll<double>(text);
    if (const std::size_t caret = text.find('^'); caret != std::string::npos) {
        const auto base = parseAll<unsigned>(text.substr(0, caret));
        const auto exponent = parseAll<unsigned>(text.substr(caret + 1));
        if (base && exponent) {
            value = std::pow(*base, *exponent);
        }
    }
    if (value && *value >= 0 && *value < 0x1p64 && *value == std::floor(*value)) {
        return static_cast<std::size_t>(*value);
    }
    throw InputError("\"" + text +
                     "\" is not a whole number from 0 and below 2^64; write it like "
                     "1000000, 1e6 or 2^20");
}

} // namespace GpuLab::Harness
