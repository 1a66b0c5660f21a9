#include "ladders.h"

#include <gpulab/detail/if_cuda.h>

#include "train/rungs.h"

namespace RobustGD::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;
using Check = TrainProblem::Check;

// The four scenarios in turn. For the first steps, the models differ in size too.
ProblemMaker problems(unsigned steps, Check check) {
    return [=](std::size_t models, std::uint64_t seed) {
        if (models == 0) {
            throw GpuLab::InputError("-N is the number of models, and must be at least 1");
        }
        requireHostMemory(byteCount(models, 100'000),
                          "a test of " + std::to_string(models) + " models");
        std::vector<DataSet> sets(models);
        parallelFor(models, [&](std::size_t m, std::size_t) {
            const Recipe recipe{.scenario = static_cast<Scenario>(m % scenarioNames.size()),
                                .samples = check == Check::Weights ? 1024 - m * 37 % 1000 : 1024};
            sets[m] = makeDataSet(recipe, seed, m);
        });
        return std::make_unique<TrainProblem>(trainRungs(), sets, Descent{.steps = steps}, check);
    };
}

Case caseOf(std::size_t models) {
    return {std::to_string(models) + (models == 1 ? " model" : " models"), models};
}

Ladder ladderOf(const char* key, const char* title, ProblemMaker makeProblem) {
    Ladder ladder;
    ladder.key = key;
    ladder.title = title;
    ladder.makeProblem = std::move(makeProblem);
    ladder.driverSize = 1000;
    ladder.unit = "models";
    for (const Rung& rung : trainRungs()) {
        ladder.rungs.push_back(rung.info);
    }
    return ladder;
}

} // namespace

const std::vector<Rung>& trainRungs() {
    static const std::vector<Rung> rungs{
        {{"cpu training"}, cpuTrain},
        {{"threaded cpu training"}, threadedTrain},
        {{"block-per-model training", Processor::Gpu}, GPULAB_IF_CUDA(blockTrain)},
        {{"tuned training", Processor::Gpu}, GPULAB_IF_CUDA(tunedTrain)},
    };
    return rungs;
}

Ladder firstStepsLadder() {
    Ladder ladder = ladderOf("steps", "FIRST STEPS TESTS", problems(10, Check::Weights));
    ladder.cases = [](std::size_t models) {
        return std::vector{caseOf(std::max<std::size_t>(models, 10))};
    };
    return ladder;
}

Ladder trainLadder() {
    Ladder ladder = ladderOf("train", "TRAINING TESTS", problems(Descent{}.steps, Check::Curves));
    ladder.rungs.front().stopsAfter = 10;
    ladder.cases = [](std::size_t largest) {
        std::vector cases{caseOf(largest)};
        for (std::size_t models = 1; models < largest && models < SIZE_MAX / 10; models *= 10) {
            cases.insert(cases.begin() + 1, caseOf(models));
        }
        return cases;
    };
    ladder.benchSizes = {1, 10, 100, 1000, 10'000};
    ladder.headlines = {
        {"train-1000", 1000, "tuned training", "block-per-model training", "block-per-model"}};
    ladder.summary = Summary{{"cpu training", "threaded cpu training", "tuned training"}, "error"};
    return ladder;
}

} // namespace RobustGD::Driver
