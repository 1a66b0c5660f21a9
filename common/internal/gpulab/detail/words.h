// The GPU's part in checking an array of 32-bit words.
#pragma once

#include <cstddef>
#include <cstdint>

namespace GpuLab::detail {

void fillWordsOnGpu(std::uint32_t* words, std::size_t size, std::uint32_t value);

/// The index of the first word that differs, or `size`.
std::size_t firstDifferenceOnGpu(const std::uint32_t* a, const std::uint32_t* b, std::size_t size);

} // namespace GpuLab::detail
