// The call on GPU memory.
#include <robust_gd/robust_gd.h>

#include "api/checks.h"
#include "api/statuses.h"
#include "train/rungs.h"

namespace RobustGD {

using namespace detail;

void train(const DeviceModels& models, GpuLab::DeviceSpan<float> weights,
           GpuLab::DeviceSpan<Status> statuses, GpuLab::Stream stream, const Training& training) {
    const std::string call = "RobustGD::train";
    const Job job = checkedFor(call, [&] {
        const std::size_t samples = models.y.size();
        const std::size_t features = samples == 0 ? 0 : models.features.size() / samples;
        if (features * samples != models.features.size() || features >= maxWeights) {
            throw GpuLab::InputError("the features must be up to 63 columns, each as long as y");
        }
        if (models.offsets.size() != statuses.size() + 1 || statuses.size() > INT32_MAX) {
            throw GpuLab::InputError(
                "there must be one more offset than statuses, and at most 2^31");
        }
        if (weights.size() != statuses.size() * (features + 1)) {
            throw GpuLab::InputError("there must be " + std::to_string(features + 1) +
                                     " weights for each status");
        }
        return Job{models.features.data(),
                   models.y.data(),
                   samples,
                   models.offsets.data(),
                   statuses.size(),
                   static_cast<unsigned>(features + 1),
                   descentOf(training, Method::TrimmedGd),
                   weights.data(),
                   stream};
    });
    Call(call, stream).run([&](Place) {
        GPULAB_ON_GPU(tunedTrain(job));
        GPULAB_ON_GPU(reportStatuses(job, statuses.data()));
    });
}

} // namespace RobustGD
