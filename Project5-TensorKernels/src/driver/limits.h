#pragma once

#include <gpulab/harness/ladder.h>

namespace TensorKernels::Driver {

/// The GFLOP/s of the vendor's product of two large matrices, measured at the first call.
template <class T>
double arithmeticLimit(GpuLab::Harness::Processor processor);

} // namespace TensorKernels::Driver
