#include <algorithm>

#include <gpulab/detail/scratch.h>
#include <gpulab/testing/testing.h>
#include <robust_gd/robust_gd.h>

#include "driver/ladders.h"
#include "train/cut.h"
#include "train/rungs.h"

namespace RobustGD::Driver {
namespace {

using detail::Descent;
using GpuLab::Harness::Processor;
using GpuLab::Harness::Verdict;
using Check = TrainProblem::Check;

// A model with only a constant, so that its first residuals are 1 - y.
Samples withResiduals(const std::vector<float>& residuals) {
    Samples samples{1, {}, {0, residuals.size()}};
    for (const float residual : residuals) {
        samples.columns.push_back(1 - residual);
    }
    return samples;
}

struct Worked {
    const char* what;
    std::vector<float> residuals;
    Descent descent;
    double weight;
};

// With a learning rate of 1, a step takes the mean Huber slope of the kept residuals from the
// weight.
std::vector<Worked> workedCases() {
    const auto once = [](double epsilon, float zLimit, float delta = 1000) {
        return Descent{epsilon, zLimit, delta, 1, 128, 1};
    };
    std::vector<float> tied(100, 2);
    std::fill(tied.begin() + 40, tied.end(), -2);
    return {
        {"keeps the smallest, zeros too", {9, 0, -8, 3, 0}, once(0.49, 9), 1 - 1.0},
        {"keeps 3 of 10 at 0.7", {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, once(0.7, 9), 1 - 2.0},
        {"breaks ties by position", tied, once(0.5, 9), 1 - (80 - 20) / 50.0},
        {"drops again and again", {1, 1, 1, 1, 1, 1, 10, 100}, once(0, 2), 1 - 1.0},
        {"does not drop all", {2, 4}, once(0, 0.5), 1 - 3.0},
        {"sees a small spread far from 0",
         {4096, 4096, 4096, 4096, 4096, 4096, 4096, 4097},
         once(0, 2, 1e4),
         1 - 4096.0},
        {"caps the pull", {1, 50, -70, 90}, once(0, 9, 10), 1 - 11 / 4.0},
        // Step 1 takes residuals 2 and 4; step 2 takes 6 and, from the start, 2, now both 3 less.
        {"goes round robin", {2, 4, 6}, {0, 9, 1000, 1, 2, 2}, 1 - 3.0 - 1.0},
    };
}

TEST(Reference, MatchesStepsWorkedByHand) {
    for (const Worked& worked : workedCases()) {
        EXPECT_DOUBLE_EQ(
            referenceRun(withResiduals(worked.residuals), 0, worked.descent).weights[0],
            worked.weight)
            << worked.what;
    }
}

TEST(Cut, IsFoundFromAnyGuessWithOrWithoutTies) {
    using detail::Key;
    for (std::uint64_t trial = 0; trial < 300; ++trial) {
        const DataSet set = makeDataSet({.samples = 1 + trial % 40}, 1, trial);
        std::vector<Key> keys;
        keys.reserve(set.x.size());
        for (const double x : set.x) {
            keys.push_back(detail::keyOf(
                static_cast<float>(trial % 2 == 0 ? std::round(2 * x) : std::pow(1e60, x))));
        }
        const auto countBelow = [&](Key probe) {
            return static_cast<unsigned>(
                std::ranges::count_if(keys, [&](Key key) { return key < probe; }));
        };
        const auto wanted = static_cast<unsigned>(1 + trial * 7 % keys.size());
        for (const Key guess : {0, 1, 0x3F800000, detail::noKey - 1}) {
            const detail::Cut cut = detail::findCut(guess, wanted, countBelow);
            ASSERT_EQ(countBelow(cut.key) + cut.ties, wanted);
            ASSERT_LE(cut.ties, std::ranges::count(keys, cut.key));
        }
    }
}

std::vector<DataSet> setsOf(std::size_t models, std::size_t samples, unsigned weightCount) {
    std::vector<DataSet> sets(models);
    for (std::size_t m = 0; m < models; ++m) {
        sets[m] = makeDataSet({.scenario = static_cast<Scenario>(m % 4),
                               .samples = 1 + samples * (m + 1) / models,
                               .weightCount = weightCount},
                              samples, m);
    }
    return sets;
}

Verdict verdictOf(TrainProblem& problem, std::size_t rung, Processor processor) {
    problem.prepare(processor);
    problem.run(rung, 0);
    return problem.check(processor);
}

TEST(Verdict, FailsARungThatIsIdleOrTrimsALittleDifferently) {
    static constexpr auto changed = [](detail::Job job, double epsilon, float zLimit) {
        job.descent.epsilon = epsilon;
        job.descent.zLimit = zLimit;
        detail::threadedTrain(job);
    };
    const std::vector<Rung> rungs{
        {{"idle"}, [](const detail::Job&) {}},
        {{"no trimming"}, [](const detail::Job& job) { changed(job, 0, 2); }},
        {{"one more sample"}, [](const detail::Job& job) { changed(job, 0.48, 2); }},
        {{"a wider z"}, [](const detail::Job& job) { changed(job, 0.49, 2.05F); }}};
    TrainProblem tight(rungs, setsOf(12, 1000, 6), {.steps = 10}, Check::Weights);
    for (std::size_t rung = 0; rung < rungs.size(); ++rung) {
        EXPECT_FALSE(verdictOf(tight, rung, Processor::Cpu).passed()) << rungs[rung].info.name;
    }
    TrainProblem whole(rungs, setsOf(1, 1000, 6), {.steps = 1000}, Check::Curves);
    EXPECT_FALSE(verdictOf(whole, 0, Processor::Cpu).passed());
    EXPECT_FALSE(verdictOf(whole, 1, Processor::Cpu).passed());
}

class Rungs : public GpuLab::Testing::DeviceTest {
protected:
    static Processor processor() {
        return GetParam() == GpuLab::Device::Gpu ? Processor::Gpu : Processor::Cpu;
    }

    static std::vector<float> train(const Rung& rung, const Samples& samples,
                                    const Descent& descent) {
        std::vector<float> weights(samples.modelCount() * samples.weightCount);
        if (processor() == Processor::Cpu) {
            detail::Job job =
                samples.jobAt(samples.columns.data(), samples.offsets.data(), descent);
            job.weights = weights.data();
            rung.run(job);
            return weights;
        }
        const auto columns = GpuLab::toGpu(samples.columns);
        const auto offsets = GpuLab::toGpu(samples.offsets);
        GpuLab::DeviceBuffer<float> result(weights.size());
        detail::Job job = samples.jobAt(columns.data(), offsets.data(), descent);
        job.weights = result.data();
        rung.run(job);
        return GpuLab::toHost(result);
    }

    static std::vector<Rung> rungs() {
        std::vector<Rung> here = trainRungs();
        std::erase_if(here, [](const Rung& rung) {
            return rung.info.processor != processor() || rung.info.isSubmitted();
        });
        return here;
    }
};
GPULAB_ON_BOTH_DEVICES(Rungs);

TEST_P(Rungs, MatchSmallStepsWorkedByHandAtAnyBatchSize) {
    for (const Rung& rung : rungs()) {
        for (Worked worked : workedCases()) {
            for (const unsigned batch : {worked.descent.batch, 300U, 1024U}) {
                worked.descent.batch = worked.descent.steps == 1 ? batch : worked.descent.batch;
                EXPECT_NEAR(train(rung, withResiduals(worked.residuals), worked.descent)[0],
                            worked.weight, 1e-6 * (1 + std::abs(worked.weight)))
                    << rung.info.name << " " << worked.what;
            }
        }
    }
}

TEST_P(Rungs, MatchTheReferenceOverASmallRunOfEveryShape) {
    const std::vector<Rung> here = rungs();
    const std::vector<std::pair<unsigned, unsigned>> shapes{
        {1, 2},   {7, 2},   {31, 3},   {33, 5},   {128, 6},  {100, 8},
        {128, 9}, {129, 2}, {384, 32}, {385, 33}, {1000, 4}, {1024, 64}};
    for (const auto& [batch, weightCount] : shapes) {
        TrainProblem problem(here, setsOf(12, 2 * batch + 5, weightCount),
                             {.epsilon = 0.3, .huberDelta = 3, .batch = batch, .steps = 3},
                             Check::Weights);
        for (std::size_t rung = 0; rung < here.size(); ++rung) {
            const Verdict verdict = verdictOf(problem, rung, processor());
            EXPECT_TRUE(verdict.passed())
                << here[rung].info.name << ", batch " << batch << ": " << verdict.detail;
        }
    }
}

TEST_P(Rungs, AModelThatOverflowsEndsAndSpoilsNoOther) {
    const Samples clean = samplesOf(setsOf(3, 300, 3));
    Samples wild = clean;
    std::fill_n(wild.columns.begin() +
                    static_cast<std::ptrdiff_t>(wild.offsets.back() + wild.offsets[1]),
                wild.offsets[2] - wild.offsets[1], 3e38F);
    for (const Rung& rung : rungs()) {
        std::vector<float> expected = train(rung, clean, {.steps = 50});
        const std::vector<float> found = train(rung, wild, {.steps = 50});
        for (const std::size_t i : {0, 1, 2, 6, 7, 8}) {
            EXPECT_EQ(found[i], expected[i]) << rung.info.name;
        }
    }
}

// With y = 2 the weight is 2 - 2 * 0.99^steps. It moves 1.85, 0.14 and 0.011 in three stretches.
TEST_P(Rungs, StopASmallModelOnceItIsStill) {
    for (const Rung& rung : rungs()) {
        for (const unsigned batch : {128U, 300U}) {
            const Descent descent{.batch = batch, .steps = 2000, .start = 0, .tolerance = 0.05F};
            EXPECT_NEAR(train(rung, withResiduals({-1, -1, -1}), descent)[0],
                        2 - 2 * std::pow(0.99, 3 * Descent::stretch), 2e-5)
                << rung.info.name;
        }
    }
}

class DeviceCall : public GpuLab::Testing::GpuTest {};

TEST_F(DeviceCall, TrainsSmallModelsInPlaceAndReportsTheBadOnes) {
    const auto x = GpuLab::toGpu(std::vector<float>{-1, 1, 1000, 2000});
    const auto y = GpuLab::toGpu(std::vector<float>{-1, 5, 0, 0});
    const auto offsets = GpuLab::toGpu(std::vector<std::uint64_t>{0, 2, 4, 4, 9, 1});
    GpuLab::DeviceBuffer<float> weights(10);
    GpuLab::DeviceBuffer<Status> statuses(5);
    const GpuLab::OwnedStream stream = GpuLab::makeStream();
    const DeviceModels models{x.span(), y.span(), offsets.span()};
    detail::takeScratchPeak();
    train(models, weights.span(), statuses.span(), stream.get(),
          {.epsilon = 0, .learningRate = 0.5, .steps = 40});
    EXPECT_EQ(detail::takeScratchPeak(), 0U);
    EXPECT_EQ(GpuLab::toHost(statuses, stream.get()),
              (std::vector{Status::Ok, Status::Diverged, Status::BadOffsets, Status::BadOffsets,
                           Status::BadOffsets}));
    const std::vector<float> found = GpuLab::toHost(weights, stream.get());
    for (std::size_t i = 0; i < found.size(); ++i) {
        EXPECT_NEAR(found[i], i < 2 ? 2 + static_cast<double>(i) : 0, 1e-5);
    }
    EXPECT_TRUE(GpuLab::Testing::throwsWith<GpuLab::InputError>(
        [&] { train(models, weights.span().first(9), statuses.span()); }, "2 weights for each"));
}

} // namespace
} // namespace RobustGD::Driver
