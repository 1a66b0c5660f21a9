#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

namespace GpuLab::Files {

using Values =
    std::variant<std::vector<std::int8_t>, std::vector<std::int16_t>, std::vector<std::int32_t>,
                 std::vector<std::int64_t>, std::vector<std::uint8_t>, std::vector<std::uint16_t>,
                 std::vector<std::uint32_t>, std::vector<std::uint64_t>, std::vector<float>,
                 std::vector<double>, std::vector<std::complex<float>>,
                 std::vector<std::complex<double>>>;

/// In C order and this machine's byte order.
struct Array {
    std::vector<std::size_t> shape;
    Values values;
};

inline std::size_t sizeOf(const Values& values) {
    return std::visit([](const auto& vector) { return vector.size(); }, values);
}

template <class T>
inline constexpr bool isComplex = false;
template <class T>
inline constexpr bool isComplex<std::complex<T>> = true;

} // namespace GpuLab::Files
