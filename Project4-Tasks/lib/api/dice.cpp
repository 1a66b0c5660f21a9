// The calls of dice.h.
#include <tasks/dice.h>

#include <cmath>
#include <vector>

#include <gpulab/detail/scratch.h>
#include <gpulab/transfer.h>

#include "api/calls.h"
#include "dice/rungs.h"

namespace Tasks {
namespace {

using namespace detail;
using GpuLab::Device;

void checkCount(const char* call, const char* what, std::uint64_t count, std::uint64_t most,
                const char* shown) {
    if (count < 1 || count > most) {
        throw GpuLab::InputError(call, std::string("the ") + what + " must be from 1 to " + shown +
                                           ", not " + std::to_string(count));
    }
}

std::uint64_t hitsOfPart(DiceJob job, Place place) {
    if (!place.onGpu) {
        std::uint64_t hits = 0;
        job.hits = &hits;
        threadedDice(job);
        return hits;
    }
    const DeviceScratch<std::uint64_t> hits(1, nullptr);
    job.hits = hits.data();
    GPULAB_ON_GPU(tunedDice(job));
    return GpuLab::toHost(hits.span()).front();
}

Estimate estimateOf(std::uint64_t hits, std::uint64_t trials) {
    constexpr double z = 1.959963984540054;
    const auto n = static_cast<double>(trials);
    const double share = static_cast<double>(hits) / n;
    const double centre = (share + z * z / (2 * n)) / (1 + z * z / n);
    const double reach =
        z * std::sqrt(share * (1 - share) / n + z * z / (4 * n * n)) / (1 + z * z / n);
    return {hits, share, hits == 0 ? 0 : centre - reach, hits == trials ? 1 : centre + reach};
}

} // namespace

// A core rolls about a die a nanosecond.
Cost detail::costOfDice(const Experiment& experiment) {
    const auto rolls = static_cast<double>(experiment.trials * experiment.dice);
    return {.cpuMs = rolls / 1e6, .latencyMs = 0.1, .flops = 8 * rolls};
}

Estimate rollDice(const Experiment& experiment, Device device,
                  const std::function<void(std::uint64_t)>& onProgress) {
    checkCount("Tasks::rollDice", "dice", experiment.dice, 1000, "1000");
    checkCount("Tasks::rollDice", "trials", experiment.trials, std::uint64_t{1} << 40, "2^40");
    const bool canComeUp =
        experiment.target >= experiment.dice && experiment.target <= 6 * experiment.dice;
    DiceJob job{static_cast<unsigned>(experiment.dice),
                canComeUp ? static_cast<unsigned>(experiment.target - experiment.dice) : UINT32_MAX,
                0, experiment.seed, nullptr};

    std::uint64_t hits = 0;
    const Device used =
        Call("Tasks::rollDice", device).run(costOfDice(experiment), [&](Place place) {
            // Parts of well under a second: a GPU that drives a screen ends a kernel that runs for
            // long.
            const std::uint64_t part =
                (place.onGpu ? std::uint64_t{1} << 31 : threadCount() << 23) / job.dice *
                trialsPerRun;
            hits = 0;
            for (std::uint64_t done = 0; done < experiment.trials; done += part) {
                if (done > 0 && onProgress) {
                    onProgress(done);
                }
                job.firstRun = done / trialsPerRun;
                job.trials = std::min(part, experiment.trials - done);
                hits += hitsOfPart(job, place);
            }
        });
    Estimate estimate = estimateOf(hits, experiment.trials);
    estimate.device = used;
    return estimate;
}

double exactProbability(std::uint64_t dice, std::uint64_t target) {
    checkCount("Tasks::exactProbability", "dice", dice, 1000, "1000");
    std::vector<double> chances{1}; // By total.
    for (std::uint64_t die = 0; die < dice; ++die) {
        std::vector<double> next(chances.size() + 6);
        for (std::size_t total = 0; total < chances.size(); ++total) {
            for (std::size_t face = 1; face <= 6; ++face) {
                next[total + face] += chances[total] / 6;
            }
        }
        chances = std::move(next);
    }
    return target < chances.size() ? chances[target] : 0;
}

} // namespace Tasks
