#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace GpuLab::Files {

inline constexpr std::string_view npyMagic = "\x93NUMPY";

struct NpyHeader {
    std::string type; ///< As NumPy writes it: "<f8".
    bool fortranOrder = false;
    std::vector<std::size_t> shape{};
    std::size_t dataOffset = 0;
};

/// Throws InputError, naming `name`.
NpyHeader parseNpyHeader(std::string_view bytes, const std::string& name);

std::string formatNpyHeader(const std::string& type, const std::vector<std::size_t>& shape);

} // namespace GpuLab::Files
