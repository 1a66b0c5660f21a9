#include "driver/ladders.h"

#include <fmt/format.h>

#include <gpulab/detail/host_memory.h>
#include <gpulab/detail/if_cuda.h>
#include <gpulab/harness/submitted.h>

#include "driver/fit_problem.h"
#include "driver/pictures.h"
#include "train/rungs.h"

namespace RobustGD::Driver {
namespace {

using namespace detail;
using namespace GpuLab::Harness;
using Check = TrainProblem::Check;

template <class RecipeOf>
std::vector<DataSet> makeSets(std::size_t models, std::uint64_t seed, RecipeOf recipeOf) {
    if (models == 0) {
        throw GpuLab::InputError("-N is the number of models, and must be at least 1");
    }
    requireHostMemory(byteCount(models, 150'000),
                      "a test of " + std::to_string(models) + " models");
    std::vector<DataSet> sets(models);
    parallelFor(models,
                [&](std::size_t m, std::size_t) { sets[m] = makeDataSet(recipeOf(m), seed, m); });
    return sets;
}

Recipe inTurn(std::size_t model) {
    return {static_cast<Scenario>(model % scenarioNames.size())};
}

// For the first steps, the models differ in size too.
ProblemMaker problems(unsigned steps, Check check) {
    return [=](std::size_t models, std::uint64_t seed) {
        const std::vector<DataSet> sets = makeSets(models, seed, [&](std::size_t m) {
            Recipe recipe = inTurn(m);
            recipe.samples -= check == Check::Weights ? m * 37 % 1000 : 0;
            return recipe;
        });
        return std::make_unique<TrainProblem>(trainRungs(), sets, Descent{.steps = steps}, check);
    };
}

Case scenarioCase(const Recipe& recipe) {
    return {fmt::format("{}, {:.0f}% wrong, noise {}", nameOf(recipe.scenario),
                        100 * recipe.epsilon, recipe.noise),
            FitProblem::fewestModels,
            [=](std::size_t models, std::uint64_t seed) {
                return std::make_unique<FitProblem>(
                    makeSets(models, seed, [&](std::size_t) { return recipe; }), recipe.epsilon);
            },
            true};
}

void submittedTrain(const Job& job) {
    const Descent& descent = job.descent;
    const Submission::Training training{job.modelCount,  job.weightCount,    job.offsets,
                                        job.sampleCount, job.features,       job.y,
                                        descent.steps,   descent.batch,      descent.epsilon,
                                        descent.zLimit,  descent.huberDelta, descent.learningRate};
    callSubmitted<decltype(Submission::cpuTrain)>(training, job.weights);
}

Case caseOf(std::size_t models) {
    return {std::to_string(models) + (models == 1 ? " model" : " models"), models};
}

Ladder trainingLadder(const char* key, const char* title, ProblemMaker makeProblem) {
    Ladder ladder = ladderOf(key, title, trainRungs());
    ladder.makeProblem = std::move(makeProblem);
    ladder.driverSize = 1000;
    ladder.emulatedSize = 1;
    ladder.unit = "models";
    return ladder;
}

} // namespace

const std::vector<Rung>& trainRungs() {
    static const std::vector<Rung> rungs{
        {{"cpu training"}, cpuTrain},
        {{"threaded cpu training"}, threadedTrain},
        {{"block-per-model training", Processor::Gpu}, GPULAB_IF_CUDA(blockTrain)},
        {{"tuned training", Processor::Gpu}, GPULAB_IF_CUDA(tunedTrain)},
        {submittedRung("Train", Processor::Cpu), submittedTrain},
        {submittedRung("Train", Processor::Gpu), submittedTrain},
    };
    return rungs;
}

Ladder firstStepsLadder() {
    Ladder ladder = trainingLadder("steps", "FIRST STEPS TESTS", problems(10, Check::Weights));
    ladder.cases = [](std::size_t models) {
        return std::vector{caseOf(std::max<std::size_t>(models, 10))};
    };
    return ladder;
}

Ladder trainLadder() {
    Ladder ladder =
        trainingLadder("train", "TRAINING TESTS", problems(Descent{}.steps, Check::Curves));
    ladder.rungs.front().stopsAfter = 10;
    std::ranges::find(ladder.rungs, "cpuTrain", &RungInfo::function)->stopsAfter = 10;
    ladder.isQuickWhenSmall = false;
    ladder.cases = [](std::size_t largest) {
        std::vector cases{caseOf(largest)};
        for (std::size_t models = 1; models < largest && models < SIZE_MAX / 10; models *= 10) {
            cases.insert(cases.begin() + 1, caseOf(models));
        }
        return cases;
    };
    ladder.emulatedCases = [whole = ladder.cases](std::size_t models) {
        const Case shorter{"1 model, 2000 steps", 1, problems(2000, Check::Curves)};
        return models == 1 ? std::vector{shorter} : whole(models);
    };
    ladder.benchSizes = {1, 10, 100, 1000, 10'000};
    ladder.headlines = {{.key = "train-1000",
                         .size = 1000,
                         .rung = "tuned training",
                         .peers = {},
                         .textbook = "block-per-model training"}};
    ladder.summary = Summary{{"cpu training", "threaded cpu training", "tuned training"}, "error"};
    return ladder;
}

Ladder scenarioLadder() {
    Ladder ladder;
    ladder.key = "auto";
    ladder.title = "SCENARIO TESTS";
    ladder.rungs = {{"threaded cpu auto fit"}, {"gpu auto fit", Processor::Gpu}};
    ladder.makeProblem = [](std::size_t models, std::uint64_t seed) {
        return std::make_unique<FitProblem>(makeSets(models, seed, inTurn), Recipe{}.epsilon);
    };
    ladder.cases = [](std::size_t size) {
        std::vector cases{caseOf(std::max(size, FitProblem::fewestModels))};
        for (const auto& [epsilon, noise] : {std::pair{0.49, 1.0}, {0.3, 0.2}}) {
            for (std::size_t i = 0; i < scenarioNames.size(); ++i) {
                cases.push_back(scenarioCase({static_cast<Scenario>(i), epsilon, noise}));
            }
        }
        return cases;
    };
    ladder.driverSize = 400;
    ladder.emulatedSize = 1;
    ladder.emulatedCases = [](std::size_t models) { return std::vector{caseOf(models)}; };
    ladder.unit = "models";
    ladder.benchSizes = {100, 1000, 10'000};
    ladder.headlines = {{.key = "auto-1000", .size = 1000, .rung = "gpu auto fit", .peers = {}}};
    ladder.summary = Summary{{}, "error over the oracle's"};
    ladder.pictures = drawScenarios;
    return ladder;
}

} // namespace RobustGD::Driver
