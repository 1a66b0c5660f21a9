// The pictures of the decompositions, as PNG.
#pragma once

#include <gpulab/plot/plot.h>

#include "commands/kernel_command.h"

namespace TensorKernels::Driver {

/// A panel for each of the results that is a factor or a train's core, with its leading columns
/// along the mode.
std::string plotFactors(const std::vector<Result>& results);

std::string plotFitByRank(const std::vector<GpuLab::Plot::Point>& fits);

} // namespace TensorKernels::Driver
