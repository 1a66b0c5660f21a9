#include "commands/list_operations.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include <stream_compaction/stream_compaction.h>

namespace StreamCompaction::Driver {
namespace {

using GpuLab::Device;
using GpuLab::Files::Values;

template <class To, class From>
std::vector<To> convert(std::vector<From> values) {
    if constexpr (std::is_same_v<To, From>) {
        return values;
    } else {
        std::vector<To> converted(values.size());
        std::ranges::transform(values, converted.begin(),
                               [](From value) { return static_cast<To>(value); });
        return converted;
    }
}

template <class Visit>
Outcome withRealValues(Values values, Visit visit) {
    return std::visit(
        [&]<class T>(std::vector<T>& vector) -> Outcome {
            if constexpr (GpuLab::Files::isComplex<T>) {
                throw GpuLab::InputError("the list is complex");
            } else {
                return visit(std::move(vector));
            }
        },
        values);
}

// The library has no 8- or 16-bit types.
template <class T>
using AtLeast32Bits = std::conditional_t<sizeof(T) < 4, std::int32_t, T>;

template <class T>
using SumType =
    std::conditional_t<std::is_floating_point_v<T>, T,
                       std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

// Whether `after`, the library's sum of `before` and `term`, has overflowed.
template <class T>
bool overflowed(T before, T term, T after) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::isfinite(before) && std::isfinite(term) && !std::isfinite(after);
    } else {
        return term > 0 ? after < before : after > before;
    }
}

template <class T>
void checkSums(const std::vector<T>& terms, const std::vector<T>& sums, bool inclusive,
               const std::string& name) {
    const std::size_t lag = inclusive ? 0 : 1;
    for (std::size_t i = 1; i < sums.size(); ++i) {
        if (overflowed(sums[i - 1], terms[i - lag], sums[i])) {
            throw GpuLab::InputError(fmt::format(
                "{}: the sum of the first {} values overflows {}", name, i - lag + 1,
                std::is_integral_v<T> ? "a 64-bit integer; give them as floats for rounded sums"
                                      : fmt::format("a {}-bit float", 8 * sizeof(T))));
        }
    }
}

// The library's Auto for a scan or a compaction.
Device cpuUnlessAsked(Device device) {
    return device == Device::Gpu ? Device::Gpu : Device::Cpu;
}

} // namespace

Outcome scanList(Values values, bool inclusive, Device device, const std::string& name) {
    device = cpuUnlessAsked(device);
    return withRealValues(std::move(values), [&]<class T>(std::vector<T> list) -> Outcome {
        const auto terms = convert<SumType<T>>(std::move(list));
        std::vector<SumType<T>> sums(terms.size());
        if (inclusive) {
            inclusiveScan(terms, sums, device);
        } else {
            exclusiveScan(terms, sums, device);
        }
        checkSums(terms, sums, inclusive, name);
        return {std::move(sums), device};
    });
}

Outcome compactList(Values values, Device device) {
    device = cpuUnlessAsked(device);
    return withRealValues(std::move(values), [&]<class T>(std::vector<T> list) -> Outcome {
        auto wide = convert<AtLeast32Bits<T>>(std::move(list));
        wide.resize(compact(wide, wide, device));
        return {convert<T>(std::move(wide)), device};
    });
}

Outcome sortList(Values values, Device device) {
    return withRealValues(std::move(values), [&]<class T>(std::vector<T> list) -> Outcome {
        auto keys = convert<AtLeast32Bits<T>>(std::move(list));
        const Device chosen = detail::sortHost(detail::describe(keys, keys), {}, {}, device);
        return {convert<T>(std::move(keys)), chosen};
    });
}

} // namespace StreamCompaction::Driver
