// What the arguments must be. Each call throws InputError, which names the one that is not.
#pragma once

#include <algorithm>
#include <string>

#include <gpulab/detail/call.h>
#include <robust_gd/robust_gd.h>

#include "job.h"

namespace RobustGD::detail {

/// With the method's own defaults.
Descent descentOf(const Training& training, Method method);

void checkOptions(const Options& options, std::size_t predictorCount);
void checkData(const Data& data, Method method);

/// A warp is slower than a core, so the GPU gains only by having many models at once.
inline Cost costOfFits(std::size_t models, std::size_t samples, std::size_t mostSamples,
                       Method method) {
    const double msEach = method == Method::Lts ? 20 : method <= Method::TrimmedGd ? 4 : 0;
    const double cpuMs = msEach * static_cast<double>(models);
    const double shareOfLargest =
        static_cast<double>(mostSamples) / static_cast<double>(samples + 1);
    return {.cpuMs = cpuMs,
            .latencyMs = std::max(50.0, 8 * shareOfLargest * cpuMs),
            .flops = 1e7 * cpuMs,
            .isOfDoubles = method != Method::TrimmedGd};
}

/// Returns work(), whose InputError then names the call.
template <class Work>
auto checkedFor(const std::string& call, Work work) {
    try {
        return work();
    } catch (const GpuLab::InputError& error) {
        throw GpuLab::InputError(call, error.cause());
    }
}

} // namespace RobustGD::detail
