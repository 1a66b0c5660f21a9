// The tuned trainer: a warp for each model. A step cannot start before the last has ended, so the
// time is the length of one step's chain of instructions, times the steps. A warp needs no barrier
// and no shared memory, a search for the cut (cut.h) takes the place of the sort, and a small
// model's next batch is already on its way to registers while this one is trimmed.
#include <gpulab/detail/launch.cuh>

#include "train/rungs.h"
#include "train/warp_layouts.cuh"

namespace RobustGD::detail {
namespace {

template <class Layout>
__global__ void __launch_bounds__(warpLanes) trainByWarp(Job job) {
    const Model model = job.model(blockIdx.x);
    if (model.samples == 0) {
        return;
    }
    const Descent& descent = job.descent;
    typename Layout::Weights weights(descent.start);
    typename Layout::Batches batches{model, job.weightCount};
    CutMemory cuts;

    for (unsigned step = 0; step < descent.steps; ++step) {
        const auto batch = batches.load();
        const auto residuals = Layout::residualsOf(batch, weights);
        Kept kept = keepSmallest(residuals, model, cuts);
        kept = dropBeyondZScore(residuals, kept, descent.zLimit);
        Layout::subtractGradient(weights, batch, scaledHuberSlopes(residuals, kept, descent));

        cuts.moveOn(batches.moveOn());
        if (Descent::endsStretch(step) && weights.isStill(descent)) {
            break;
        }
    }
    weights.store(model.weights, job.weightCount);
}

auto kernelFor(const Job& job) {
    const unsigned items = blocksFor(job.descent.batch, warpLanes);
    const unsigned weights = job.weightCount;
    if (items <= registerItems && weights <= 8) {
        return weights <= 2   ? &trainByWarp<InRegisters<2>>
               : weights <= 4 ? &trainByWarp<InRegisters<4>>
               : weights <= 6 ? &trainByWarp<InRegisters<6>>
                              : &trainByWarp<InRegisters<8>>;
    }
    return items <= 4    ? &trainByWarp<InCache<4>>
           : items <= 12 ? &trainByWarp<InCache<12>>
                         : &trainByWarp<InCache<32>>;
}

} // namespace

void tunedTrain(const Job& job) {
    if (job.modelCount > 0) {
        const auto kernel = kernelFor(job);
        kernel<<<blocksFor(job.modelCount, 1), warpLanes, 0, job.stream>>>(job);
        GpuLab::checkLaunch("tunedTrain");
    }
}

std::size_t tunedSharedBytes(const Job& job) {
    return staticSharedBytes(kernelFor(job));
}

} // namespace RobustGD::detail
