#pragma once

#include <cmath>
#include <limits>

#include <gpulab/testing/walk.h>

#include "driver/kernel_problem.h"
#include "driver/ladders.h"

namespace TensorKernels::Driver {

using GpuLab::Device;
using GpuLab::InputError;
using GpuLab::Harness::allRungsPass;
using GpuLab::Testing::holds;
using GpuLab::Testing::throwsWith;

using Doubles = std::vector<double>;
using Pairs = std::vector<std::complex<double>>;

inline constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

template <class T>
testing::AssertionResult areNear(const std::vector<T>& found, const std::vector<T>& right,
                                 double tolerance = 1e-13) {
    for (std::size_t i = 0; i < right.size(); ++i) {
        if (found.size() != right.size() || !(std::abs(found[i] - right[i]) <= tolerance)) {
            return testing::AssertionFailure()
                   << testing::PrintToString(found) << " differs at " << i;
        }
    }
    return testing::AssertionSuccess();
}

/// The ladder with just its own kernels, which are what compute-sanitizer is to watch.
inline GpuLab::Harness::Ladder only(GpuLab::Harness::Ladder ladder,
                                    const std::vector<std::string>& names) {
    for (GpuLab::Harness::RungInfo& rung : ladder.rungs) {
        rung.headlineOnly = std::ranges::count(names, rung.name) == 0;
    }
    return ladder;
}

} // namespace TensorKernels::Driver
