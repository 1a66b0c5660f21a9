#include "ticks.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace GpuLab::Plot {
namespace {

constexpr double margin = 0.04;

double positionOf(Scale scale, double value) {
    if (scale == Scale::Linear) {
        return value;
    }
    return scale == Scale::Log2 ? std::log2(value) : std::log10(value);
}

// 1, 2 or 5 times a power of ten.
double roundStepFrom(double least) {
    const double decade = std::pow(10.0, std::floor(std::log10(least)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (factor * decade >= least) {
            return factor * decade;
        }
    }
    return 10 * decade;
}

std::vector<Tick> linearTicks(double low, double high) {
    const double step = roundStepFrom(high / 8 - low / 8);
    const double largest = std::max(std::abs(low), std::abs(high));
    const auto stepPower = static_cast<int>(std::floor(std::log10(step) + 1e-9));
    const int digits = static_cast<int>(std::floor(std::log10(largest))) - stepPower + 1;
    const bool plain = stepPower >= -5 && (largest < 1e7 || digits > 5) && largest < 1e15;
    std::vector<Tick> ticks;
    const auto last = static_cast<long long>(std::floor(high / step));
    for (auto i = static_cast<long long>(std::ceil(low / step)); i <= last; ++i) {
        const double value = static_cast<double>(i) * step;
        ticks.push_back({value, plain ? fmt::format("{:.{}f}", value, std::max(0, -stepPower))
                                      : fmt::format("{:.{}g}", value, std::max(1, digits))});
    }
    return ticks;
}

std::vector<Tick> decimalTicks(double low, double high) {
    const double decades = high - low;
    const int stride = 1 + static_cast<int>(decades / 10);
    const bool plain = low > -5 && high < 6;
    std::vector<Tick> ticks;
    for (auto power = static_cast<int>(std::floor(low)); power <= high; ++power) {
        for (int factor = 1; factor < (decades < 8 ? 10 : 2); ++factor) {
            const double value = factor * std::pow(10.0, power);
            if (std::log10(value) < low || std::log10(value) > high || power % stride != 0) {
                continue;
            }
            std::string label;
            if (factor == 1 || decades < 1 || (decades < 2.5 && (factor == 2 || factor == 5))) {
                label = plain         ? fmt::format("{:.{}f}", value, std::max(0, -power))
                        : factor == 1 ? fmt::format("10^{}", power)
                                      : fmt::format("{}x10^{}", factor, power);
            }
            ticks.push_back({value, label});
        }
    }
    return ticks;
}

std::vector<Tick> binaryTicks(double low, double high) {
    const int stride = 1 + static_cast<int>((high - low) / 9);
    std::vector<Tick> ticks;
    for (auto power = static_cast<int>(std::ceil(low)); power <= high; ++power) {
        Tick tick{std::ldexp(1.0, power), ""};
        if (power % stride == 0) {
            tick.label =
                low > -1 && high < 14 ? fmt::format("{}", tick.value) : fmt::format("2^{}", power);
        }
        ticks.push_back(tick);
    }
    return ticks;
}

} // namespace

double Ruler::shareOf(double value) const {
    return (positionOf(scale, value) / 2 - low / 2) / (high / 2 - low / 2); // Halved: no overflow.
}

Ruler makeRuler(Scale scale, double least, double most) {
    const double from = positionOf(scale, least);
    const double to = positionOf(scale, most);
    double room = margin * to - margin * from;
    if (scale != Scale::Linear) {
        // Wide enough for two ticks.
        room = std::max(room, ((scale == Scale::Log2 ? 2.0 : 0.5) - (to - from)) / 2);
    } else if (room <= std::max(1e-15 * std::abs(to), 1e-300)) {
        room = std::abs(to) < 1e-290 ? 1 : 0.1 * std::abs(to);
    }
    constexpr double largest = std::numeric_limits<double>::max();
    const double low = std::max(from - room, -largest);
    const double high = std::min(to + room, largest);
    return {scale, low, high,
            scale == Scale::Linear ? linearTicks(low, high)
            : scale == Scale::Log2 ? binaryTicks(low, high)
                                   : decimalTicks(low, high)};
}

} // namespace GpuLab::Plot
