// What the headlines are measured against. Neither fits a line: each is the least that a fit of
// the same bytes could cost by the vendor's means.
#pragma once

#include <cstddef>

namespace LinReg::detail {

/// Queues cub::DeviceReduce::Sum on the default stream.
void cubSum(const double* values, int count, double* sum);

/// One cudaMemcpy from pageable memory.
void plainCopyToGpu(const double* host, double* device, std::size_t count);

} // namespace LinReg::detail
