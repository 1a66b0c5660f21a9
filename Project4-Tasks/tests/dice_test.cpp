#include <cmath>

#include <gpulab/testing/cards.h>
#include <gpulab/testing/walk.h>

#include "api/calls.h"
#include "driver/dice_problem.h"
#include "driver/ladders.h"
#include "driver/statistics.h"

namespace Tasks::Driver {
namespace {

using GpuLab::InputError;

class Dice : public GpuLab::Testing::DeviceTest {};
GPULAB_ON_BOTH_DEVICES(Dice);

TEST_P(Dice, EveryRungPassesSmallExperiments) {
    for (const std::size_t trials : {1, 35, 36, 37, 5000}) {
        EXPECT_TRUE(allCasesPass(diceLadder(), trials, GetParam()));
    }
}

TEST_P(Dice, TheGeneratorPassesItsChecks) {
    EXPECT_TRUE(allCasesPass(generatorLadder(), 1, GetParam()));
}

TEST_P(Dice, CountTheReferencesHitsForAnyNumberOfDice) {
    for (const std::uint64_t dice : {1, 2, 3, 4, 5, 6, 7, 36, 37, 1000}) {
        const Experiment experiment{dice, dice * 7 / 2, 200'003 / dice, dice << 33};
        EXPECT_EQ(rollDice(experiment, GetParam()).hits, referenceHits(experiment)) << dice;
    }
}

TEST_P(Dice, EveryTrialHasExactlyOneTotal) {
    for (const std::uint64_t trials : {1, 36, 9217, 100'001}) {
        std::uint64_t hits = 0;
        for (const std::uint64_t target : {0ULL, 1ULL, 2ULL, 3ULL, 4ULL, 5ULL, 6ULL, 7ULL, 8ULL,
                                           9ULL, 10ULL, 11ULL, 12ULL, 13ULL, (1ULL << 32) + 7}) {
            hits += rollDice({2, target, trials}, GetParam()).hits;
        }
        EXPECT_EQ(hits, trials);
    }
}

class LongDice : public GpuLab::Testing::GpuTest {};

TEST_F(LongDice, AgreeWithTheCpuAcrossPartsAndReachTwoToThe40) {
    const Experiment parts{1000, 3500, 80'000'001};
    EXPECT_EQ(rollDice(parts, GpuLab::Device::Gpu).hits, rollDice(parts, GpuLab::Device::Cpu).hits);
    std::uint64_t told = 0;
    const Estimate most = rollDice({.trials = 1ULL << 40}, GpuLab::Device::Gpu,
                                   [&](std::uint64_t done) { told = done; });
    EXPECT_TRUE(checkHits(most.hits, 1ULL << 40, 25.0 / 216).passed());
    EXPECT_GT(told, 1ULL << 39);
}

// The words that give a nine are consecutive, so counting them needs no loop over all 2^32.
TEST(DiceStream, GivesEveryNineTheSameNumberOfWords) {
    for (std::uint64_t nine = 0; nine < detail::ninesOfDice; nine += 4999) {
        unsigned words = 0;
        for (std::uint64_t word = (nine << 32) / detail::ninesOfDice;
             word * detail::ninesOfDice >> 32 <= nine; ++word) {
            auto rest = static_cast<std::uint32_t>(word);
            std::uint64_t rolled = 0;
            for (unsigned die = 0; die < 9; ++die) {
                rolled = 6 * rolled + detail::takeDie(rest);
            }
            words +=
                rolled == nine && !detail::isExtraWord(static_cast<std::uint32_t>(word)) ? 1 : 0;
        }
        ASSERT_EQ(words, 426U) << nine;
    }
}

TEST(ExactProbability, MatchesCountsAndTheNormalLimit) {
    EXPECT_DOUBLE_EQ(exactProbability(1, 3), 1.0 / 6);
    EXPECT_DOUBLE_EQ(exactProbability(3, 9), 25.0 / 216);
    EXPECT_NEAR(exactProbability(10, 35), 4'395'456.0 / 60'466'176, 1e-15);
    EXPECT_NEAR(exactProbability(1000, 3500), 1 / std::sqrt(2 * std::acos(-1) * 35'000 / 12), 2e-6);
    EXPECT_EQ(exactProbability(3, 2), 0);
    EXPECT_EQ(exactProbability(3, 19), 0);
    EXPECT_TRUE(throwsWith<InputError>([] { exactProbability(1001, 3); }, "from 1 to 1000"));
    EXPECT_TRUE(throwsWith<InputError>([] { rollDice({.trials = (1ULL << 40) + 1}); }, "2^40"));
}

TEST(Interval, HoldsTheExactProbabilityNineteenTimesInTwenty) {
    int held = 0;
    for (std::uint64_t seed = 0; seed < 1000; ++seed) {
        const Estimate found = rollDice({.trials = 300, .seed = seed}, GpuLab::Device::Cpu);
        held += found.low <= 25.0 / 216 && 25.0 / 216 <= found.high ? 1 : 0;
    }
    EXPECT_NEAR(held, 950, 25);
}

template <class FaceOf>
std::vector<std::uint32_t> facesBy(FaceOf faceOf) {
    std::vector<std::uint32_t> faces(2048 * 288);
    for (std::size_t i = 0; i < faces.size(); ++i) {
        faces[i] = 1 + faceOf(i / 288, i % 288);
    }
    return faces;
}

std::uint32_t wordOf(std::size_t stream, std::size_t index) {
    return GpuLab::philox(9, stream, index).word[0];
}

TEST(GeneratorChecks, RejectBiasSharedStreamsAndRepeatedRolls) {
    const auto fair = facesBy([](auto thread, auto roll) { return wordOf(thread, roll) % 6; });
    for (const auto check : {checkUniformity, checkNeighbours, checkSuccession}) {
        EXPECT_TRUE(check({fair, 288}).passed());
    }
    const auto byteModulo =
        facesBy([](auto thread, auto roll) { return wordOf(thread, roll) % 256 % 6; });
    EXPECT_FALSE(checkUniformity({byteModulo, 288}).passed());
    const auto pairsShare =
        facesBy([](auto thread, auto roll) { return wordOf(thread / 2, roll) % 6; });
    EXPECT_FALSE(checkNeighbours({pairsShare, 288}).passed());
    const auto blocksShare =
        facesBy([](auto thread, auto roll) { return wordOf(thread % 256, roll) % 6; });
    EXPECT_FALSE(checkNeighbours({blocksShare, 288}).passed());
    const auto sticky = facesBy(
        [](auto thread, auto roll) { return wordOf(thread, roll - (roll % 32 == 1 ? 1 : 0)) % 6; });
    EXPECT_TRUE(checkUniformity({sticky, 288}).passed());
    EXPECT_FALSE(checkSuccession({sticky, 288}).passed());
    EXPECT_FALSE(checkUniformity({std::vector<std::uint32_t>(600), 6}).passed());
}

TEST(DiceVerdict, FailsAFewMissingTrialsAndALoadedCount) {
    const auto skipsRun = [](const detail::DiceJob& job) {
        detail::cpuDice({job.dice, job.target, job.trials - 72, job.seed, job.hits});
    };
    const auto loaded = [](const detail::DiceJob& job) { *job.hits = job.trials / 8; };
    const auto problem = makeDiceProblem({{{{"short"}, skipsRun}}, {{{"loaded"}, loaded}, true}},
                                         {.trials = 100'000});
    EXPECT_FALSE(verdictOfRung(*problem, 0, Processor::Cpu).passed());
    EXPECT_FALSE(verdictOfRung(*problem, 1, Processor::Cpu).passed());
    EXPECT_TRUE(checkHits(0, 1000, 0).passed());
    EXPECT_FALSE(checkHits(1, 1000, 0).passed());
    EXPECT_TRUE(checkHits(1, 1000, 1e-5).passed());
}

TEST(Auto, RollsOnTheGpuWhenThatRepaysItsStart) {
    using namespace GpuLab::Testing;
    for (const GpuLab::detail::Card& card : {gtx1650, rtx4060, h200}) {
        EXPECT_TRUE(isGpuFaster(detail::costOfDice({3, 9, 4'000'000'000}), coldDesktop, card));
        EXPECT_FALSE(isGpuFaster(detail::costOfDice({3, 9, 100'000'000}), coldDesktop, card));
        EXPECT_TRUE(isGpuFaster(detail::costOfDice({3, 9, 100'000'000}), warmDesktop, card));
    }
}

} // namespace
} // namespace Tasks::Driver
