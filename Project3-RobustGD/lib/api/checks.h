// What the arguments must be. Each call throws InputError, which names the one that is not.
#pragma once

#include <string>

#include <gpulab/error.h>
#include <robust_gd/robust_gd.h>

#include "job.h"

namespace RobustGD::detail {

/// With the method's own defaults.
Descent descentOf(const Training& training, Method method);

void checkOptions(const Options& options, std::size_t predictorCount);
void checkData(const Data& data, Method method);

/// Returns work(), whose InputError then names the call.
template <class Work>
auto checkedFor(const std::string& call, Work work) {
    try {
        return work();
    } catch (const GpuLab::InputError& error) {
        throw GpuLab::InputError(call + ": " + error.what());
    }
}

} // namespace RobustGD::detail
