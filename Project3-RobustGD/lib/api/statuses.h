#pragma once

#include <robust_gd/fit.h>

#include "../job.h"

namespace RobustGD::detail {

/// How training went for model m. It has diverged if over three quarters of the samples are now
/// over twice as far from the fit as at the start. Unless the status is Ok, the weights become 0.
GPULAB_HOST_DEVICE inline Status reviewModel(const Job& job, std::size_t m) {
    constexpr std::size_t mostSamples = 64; // They are in random order.
    const Model model = job.model(m);
    const std::size_t count = model.samples < mostSamples ? model.samples : mostSamples;
    std::size_t worse = 0;
    for (std::size_t i = 0; i < count; ++i) {
        double before = -model.y[i];
        double after = before;
        for (unsigned j = 0; j < job.weightCount; ++j) {
            before += double{job.descent.start} * model.input(j, i);
            after += double{model.weights[j]} * model.input(j, i);
        }
        worse += fabs(after) <= 2 * fabs(before) + 1e-3 * (1 + fabsf(model.y[i])) ? 0 : 1;
    }
    const Status status = count == 0              ? Status::BadOffsets
                          : 4 * worse > 3 * count ? Status::Diverged
                                                  : Status::Ok;
    for (unsigned j = 0; j < job.weightCount && status != Status::Ok; ++j) {
        job.weights[m * job.weightCount + j] = 0;
    }
    return status;
}

/// Queues that for every model of a job on the GPU.
void reportStatuses(const Job& job, Status* statuses);

} // namespace RobustGD::detail
