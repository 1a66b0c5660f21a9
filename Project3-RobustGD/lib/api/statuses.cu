#include "statuses.h"

#include <gpulab/detail/launch.cuh>

namespace RobustGD::detail {
namespace {

__global__ void findStatuses(Job job, Status* statuses) {
    const std::size_t m = globalThread();
    if (m >= job.modelCount) {
        return;
    }
    float* const weights = job.weights + m * job.weightCount;
    Status status = job.model(m).samples == 0 ? Status::BadOffsets : Status::Ok;
    for (unsigned j = 0; j < job.weightCount && status == Status::Ok; ++j) {
        status = isfinite(weights[j]) ? Status::Ok : Status::Diverged;
    }
    for (unsigned j = 0; j < job.weightCount && status != Status::Ok; ++j) {
        weights[j] = 0;
    }
    statuses[m] = status;
}

} // namespace

void reportStatuses(const Job& job, Status* statuses) {
    constexpr unsigned blockSize = 128;
    if (job.modelCount > 0) {
        findStatuses<<<blocksFor(job.modelCount, blockSize), blockSize, 0, job.stream>>>(job,
                                                                                         statuses);
        GpuLab::checkLaunch("reportStatuses");
    }
}

} // namespace RobustGD::detail
