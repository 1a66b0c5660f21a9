// Every rung of every ladder, on the inputs that break scans and sorts.
#include <algorithm>
#include <cctype>
#include <climits>
#include <numeric>

#include <gpulab/testing/walk.h>

#include "driver/inputs.h"
#include "driver/ladders.h"
#include "driver/typed_problem.h"

namespace StreamCompaction::Driver {
namespace {

using GpuLab::HostBuffer;
using GpuLab::Harness::Processor;

struct RungOfLadder {
    Operation operation;
    std::size_t index;

    const Rung& rung() const { return rungsOf(operation)[index]; }
};

std::vector<RungOfLadder> allRungs() {
    std::vector<RungOfLadder> all;
    for (const Operation operation : {Operation::Scan, Operation::Compact, Operation::Sort}) {
        for (std::size_t index = 0; index < rungsOf(operation).size(); ++index) {
            if (rungsOf(operation)[index].info.isOrdinary()) {
                all.push_back({operation, index});
            }
        }
    }
    return all;
}

template <class ValueAt>
HostBuffer<int> generate(std::size_t size, ValueAt valueAt) {
    HostBuffer<int> values(size);
    for (std::size_t i = 0; i < size; ++i) {
        values.data()[i] = valueAt(static_cast<int>(i));
    }
    return values;
}

// Any 32 bits, with a quarter of zeros.
HostBuffer<int> mixed(std::size_t size) {
    HostBuffer<int> values = randomInts(size, size, 0);
    std::ranges::replace_if(values.span(), [](int value) { return value % 4 == 0; }, 0);
    return values;
}

GpuLab::Harness::Verdict judge(GpuLab::Harness::Problem& problem, std::size_t rung,
                               Processor processor,
                               unsigned blockSize = GpuLab::Harness::defaultBlockSize) {
    problem.prepare(processor);
    problem.run(rung, blockSize);
    return problem.check(processor);
}

class EveryRung : public testing::TestWithParam<RungOfLadder> {
protected:
    void SetUp() override {
        if (GetParam().rung().info.processor == Processor::Gpu) {
            GpuLab::Testing::skipWithoutGpu();
        }
    }

    static testing::AssertionResult passes(HostBuffer<int> input, IntProblem::Setup setup = {},
                                           unsigned blockSize = GpuLab::Harness::defaultBlockSize) {
        const RungOfLadder& row = GetParam();
        const std::size_t size = input.size();
        IntProblem problem(row.operation, rungsOf(row.operation), std::move(input), setup);
        const auto verdict = judge(problem, row.index, row.rung().info.processor, blockSize);
        return verdict.passed()
                   ? testing::AssertionSuccess()
                   : testing::AssertionFailure() << "n = " << size << ": " << verdict.detail;
    }
};

INSTANTIATE_TEST_SUITE_P(, EveryRung, testing::ValuesIn(allRungs()), [](const auto& row) {
    std::string name = row.param.rung().info.name;
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    return name;
});

TEST_P(EveryRung, PassesSmallCases) {
    for (const std::size_t size : {0U, 1U, 1025U}) {
        EXPECT_TRUE(passes(mixed(size)));
    }
    EXPECT_TRUE(passes(mixed(25'001), {.inOffset = 1, .outOffset = 3}));
}

// A warp, a row, a block, a warp's part and a tile of the scan and the sort, a CPU chunk, and a
// group of the look-back.
TEST_P(EveryRung, PassesAroundEachBoundary) {
    for (const std::size_t boundary : {3U, 32U, 64U, 128U, 256U, 512U, 1024U, 2048U, 4096U, 8192U,
                                       12'288U, 16'384U, 65'536U, 262'144U}) {
        for (const std::size_t size : {boundary - 1, boundary, boundary + 1}) {
            ASSERT_TRUE(passes(mixed(size)));
        }
    }
}

TEST_P(EveryRung, PassesOnSortedConstantAndExtremeValues) {
    constexpr int size = 70'001;
    EXPECT_TRUE(passes(generate(size, [](int i) { return i - size / 2; })));
    EXPECT_TRUE(passes(generate(size, [](int i) { return (size / 2 - i) * 60'000; })));
    for (const int constant : {0, 1, -1, INT_MAX, INT_MIN}) {
        EXPECT_TRUE(passes(generate(size, [=](int) { return constant; }))) << constant;
    }
    EXPECT_TRUE(passes(generate(size, [](int i) {
        return std::array{
            INT_MAX, 0, INT_MIN, -1, 1, INT_MAX, INT_MIN + 1}[static_cast<std::size_t>(i % 7)];
    })));
    EXPECT_TRUE(passes(generate(size, [](int i) { return i == size - 1 ? -5 : 0; })));
}

TEST_P(EveryRung, PassesAtOddOffsets) {
    for (const auto& [in, out] : {std::pair{1U, 0U}, std::pair{0U, 1U}, std::pair{1U, 1U},
                                  std::pair{2U, 3U}, std::pair{3U, 29U}}) {
        for (const std::size_t size : {2U, 40'003U}) {
            ASSERT_TRUE(passes(mixed(size), {.inOffset = in, .outOffset = out}))
                << in << ", " << out;
        }
    }
}

TEST_P(EveryRung, PassesAtEveryBlockSizeAndRandomSizes) {
    for (unsigned blockSize = 32; blockSize <= 1024; blockSize *= 2) {
        const std::size_t size = GpuLab::philox(7, 0, blockSize).word[0] % 100'000;
        EXPECT_TRUE(passes(mixed(size), {}, blockSize)) << blockSize;
    }
}

TEST_P(EveryRung, PassesOnKeysOfFewBits) {
    for (const unsigned bits : {1U, 8U, 9U, 15U, 17U, 31U}) {
        EXPECT_TRUE(passes(randomInts(30'011, bits, 1U << bits), {.keyBits = bits})) << bits;
    }
}

// Runs the ordinary rungs on that processor that suit the problem, and returns their number.
std::size_t passAll(const GpuLab::Harness::Ladder& ladder, GpuLab::Harness::Problem& problem,
                    Processor processor) {
    std::size_t count = 0;
    for (std::size_t rung = 0; rung < ladder.rungs.size(); ++rung) {
        const GpuLab::Harness::RungInfo& info = ladder.rungs[rung];
        if (info.isOrdinary() && info.processor == processor && problem.suits(rung)) {
            EXPECT_EQ(judge(problem, rung, processor).detail, "") << info.name;
            ++count;
        }
    }
    return count;
}

class OtherProblems : public GpuLab::Testing::DeviceTest {
protected:
    const Processor processor = GetParam() == GpuLab::Device::Gpu ? Processor::Gpu : Processor::Cpu;
};
GPULAB_ON_BOTH_DEVICES(OtherProblems);

TEST_P(OtherProblems, SmallPartitionsPassOnEveryRung) {
    const GpuLab::Harness::Ladder ladder = partitionLadder();
    for (const std::size_t size : {0U, 1U, 767U, 768U, 12'001U}) {
        EXPECT_GE(passAll(ladder, *ladder.makeProblem(size, 1), processor), 2U);
    }
}

TEST_P(OtherProblems, TheBenchmarksTypesPassAndAPoisonedOutputFails) {
    const GpuLab::Harness::Ladder ladder = sortLadder();
    for (const auto& cell : ladder.grid.value_or(GpuLab::Harness::Grid{}).cells) {
        if (cell.size <= 1U << 13) {
            const auto problem = cell.makeProblem(cell.size, 1);
            EXPECT_GE(passAll(ladder, *problem, processor), 1U) << cell.work;
            problem->prepare(processor);
            EXPECT_FALSE(problem->check(processor).passed());
        }
    }
    EXPECT_GE(passAll(scanLadder(), *scansOfInt64()(5001, 1), processor), 1U);
}

std::vector<int> expectedOf(Operation operation, const std::vector<int>& input) {
    const auto expected = expectedResult(operation, input);
    return {expected.values().begin(), expected.values().end()};
}

TEST(Reference, GivesKnownAnswers) {
    EXPECT_EQ(expectedOf(Operation::Scan, {3, 1, 7, 0, 4, 1, 6, 3}),
              (std::vector{0, 3, 4, 11, 11, 15, 16, 22}));
    EXPECT_EQ(expectedOf(Operation::Scan, {INT_MAX, 1, 0}), (std::vector{0, INT_MAX, INT_MIN}));
    EXPECT_EQ(expectedOf(Operation::Compact, {0, 5, 0, -1, 2, 0}), (std::vector{5, -1, 2}));

    constexpr int prime = 100'003;
    std::vector<int> shuffled(prime);
    std::vector<int> sorted(prime);
    for (int i = 0; i < prime; ++i) {
        shuffled[static_cast<std::size_t>(i)] = i * 7919 % prime - 50'000;
    }
    std::iota(sorted.begin(), sorted.end(), -50'000);
    EXPECT_EQ(expectedOf(Operation::Sort, shuffled), sorted);
}

std::string failureOf(Operation operation, void (*rung)(const detail::CpuJob&)) {
    const std::vector<Rung> rungs{{.info = {"planted"}, .onCpu = rung}};
    IntProblem problem(operation, rungs, generate(4, [](int i) { return i; }), {});
    return judge(problem, 0, Processor::Cpu).detail;
}

TEST(Verdict, CatchesPlantedMistakes) {
    using detail::CpuJob;
    using GpuLab::Testing::holds;
    EXPECT_EQ(failureOf(Operation::Scan,
                        [](const CpuJob& job) {
                            std::inclusive_scan(job.in.begin(), job.in.end(), job.out.begin());
                        }),
              "a[1] = 0, b[1] = 1: this is an inclusive scan, so shift it right by one");
    EXPECT_TRUE(holds(failureOf(Operation::Sort, [](const CpuJob&) {}), "a[0] = 0, b[0] = "));
    EXPECT_EQ(failureOf(Operation::Compact, [](const CpuJob& job) { *job.count = 2; }),
              "expected 3 elements, got 2: an exclusive scan leaves out the last flag");
    EXPECT_TRUE(holds(
        failureOf(Operation::Sort,
                  [](const CpuJob& job) { std::iota(job.out.data(), job.out.data() + 5, 0); }),
        "past the end"));
    EXPECT_TRUE(holds(
        failureOf(Operation::Sort, [](const CpuJob& job) { *const_cast<int*>(job.in.data()) = 9; }),
        "the input was changed"));
}

TEST(Defaults, FitEveryCard) {
    EXPECT_TRUE(GpuLab::Harness::defaultCasesFitEveryCard(
        {scanLadder(), compactLadder(), sortLadder(), partitionLadder()}));
}

} // namespace
} // namespace StreamCompaction::Driver
