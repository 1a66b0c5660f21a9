// Problems of other types than int, and of keys that are not uniform, for the benchmark. They suit
// the rungs that take any type.
#pragma once

#include <string>

#include "driver/int_problem.h"

namespace StreamCompaction::Driver {

enum class Spread {
    Uniform,
    Skewed, ///< Each bit is set in one key of 16.
    Sorted,
    Few, ///< From 0 to 63.
};

/// Sorts of int, std::int64_t or float keys. The values, if any, are 32-bit indices.
template <class Key>
GpuLab::Harness::ProblemMaker sortsOf(Spread spread, bool hasValues);

GpuLab::Harness::ProblemMaker scansOfInt64();

} // namespace StreamCompaction::Driver
