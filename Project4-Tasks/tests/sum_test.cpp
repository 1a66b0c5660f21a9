#include <cmath>
#include <numeric>

#include "driver/array_problems.h"
#include "driver/ladders.h"
#include <gpulab/testing/walk.h>

namespace Tasks::Driver {
namespace {

using GpuLab::InputError;

class Sums : public GpuLab::Testing::DeviceTest {};
GPULAB_ON_BOTH_DEVICES(Sums);

TEST_P(Sums, EveryRungIsRightAtSmallSizesAroundATile) {
    for (const Ladder& ladder : {sumLadder(), addLadder(), sumSweep(), addSweep()}) {
        for (const std::size_t size : {0, 1, 3, 4, 257, 8191, 8192, 8193, 16'389}) {
            EXPECT_TRUE(allRungsPass(ladder, *ladder.makeProblem(size, 1), GetParam())) << size;
        }
    }
}

TEST_P(Sums, IntegersAreExactOrRefused) {
    EXPECT_EQ(sum(std::vector<std::int32_t>(600'000, INT32_MAX), GetParam()),
              600'000LL * INT32_MAX);
    EXPECT_EQ(sum(std::vector<std::int32_t>{}, GetParam()), 0);
    // The way to this sum passes far outside 64 bits.
    std::vector<std::int64_t> values(600'000, INT64_MAX);
    std::fill(values.begin() + 300'000, values.end(), -INT64_MAX);
    values.push_back(INT64_MIN);
    EXPECT_EQ(sum(values, GetParam()), INT64_MIN);
    values.push_back(-1);
    EXPECT_TRUE(throwsWith<InputError>([&] { sum(values, GetParam()); }, "overflows"));
    EXPECT_TRUE(throwsWith<InputError>(
        [&] { sum(std::vector<std::int64_t>{INT64_MAX, 1}, GetParam()); }, "overflows"));
}

TEST_P(Sums, FloatsKeepWhatAPlainLoopLoses) {
    EXPECT_EQ(sum(std::vector<float>(1 << 20, 0.1F), GetParam()), double{0.1F} * (1 << 20));
    std::vector<double> values(700'001, 0.1);
    values[5] = 1e18;
    values[600'000] = -1e18;
    EXPECT_NEAR(sum(values, GetParam()), 69'999.9, 1e-7);
    EXPECT_EQ(sum(values, GetParam()), sum(values, GetParam()));
    EXPECT_EQ(sum(std::vector<float>{3e38F, 3e38F}, GetParam()), 2 * double{3e38F});
    EXPECT_EQ(sum(std::vector{1.0, HUGE_VAL, 2.0}, GetParam()), HUGE_VAL);
    EXPECT_TRUE(std::isnan(sum(std::vector{-HUGE_VAL, HUGE_VAL}, GetParam())));
}

TEST_P(Sums, AddsInPlaceAndLeavesTheOutputAloneOnOverflow) {
    std::vector<std::int32_t> a{1, INT32_MIN, 3};
    add(a, std::vector{5, INT32_MAX, -4}, a, GetParam());
    EXPECT_EQ(a, (std::vector{6, -1, -1}));
    EXPECT_TRUE(throwsWith<InputError>([&] { add(a, std::vector{1, 1, INT32_MIN}, a, GetParam()); },
                                       "at index 2"));
    EXPECT_EQ(a, (std::vector{6, -1, -1}));
    EXPECT_THROW(add(a, std::vector{1}, a, GetParam()), InputError);
    const auto front = std::span(a).first(2);
    EXPECT_TRUE(throwsWith<InputError>([&] { add(front, front, std::span(a).last(2), GetParam()); },
                                       "overlaps"));
}

class DeviceSums : public GpuLab::Testing::GpuTest {};

template <class T>
void checkEveryOffset() {
    constexpr std::size_t size = 20'000;
    std::vector<T> values(size + 4);
    std::iota(values.begin(), values.end(), T{0});
    const auto in = GpuLab::toGpu(values);
    GpuLab::DeviceBuffer<SumOf<T>> total(1);
    GpuLab::DeviceBuffer<bool> overflowed(1);
    for (std::size_t offset = 0; offset < 4; ++offset) {
        const auto part = in.span().subspan(offset, size);
        const std::size_t expectedSum = size * (size - 1) / 2 + offset * size;
        sum(part, total.span());
        for (const std::size_t other : {offset, std::size_t{1}}) {
            auto out = GpuLab::toGpu(values);
            std::vector<T> expected = values;
            for (std::size_t i = 0; i < size; ++i) {
                expected[offset + i] += values[other + i];
            }
            if constexpr (std::integral<T>) {
                add(part, in.span().subspan(other, size), out.span().subspan(offset, size),
                    overflowed.span());
                EXPECT_EQ(GpuLab::toHost(total).front().value,
                          static_cast<std::int64_t>(expectedSum));
            } else {
                add(part, in.span().subspan(other, size), out.span().subspan(offset, size));
                EXPECT_EQ(GpuLab::toHost(total).front(), static_cast<double>(expectedSum));
            }
            EXPECT_EQ(GpuLab::toHost(out), expected);
        }
    }
}

TEST_F(DeviceSums, SmallArraysWorkAtEveryOffset) {
    checkEveryOffset<std::int32_t>();
    checkEveryOffset<std::int64_t>();
    checkEveryOffset<float>();
    checkEveryOffset<double>();
}

TEST_F(DeviceSums, ReportAnAdditionThatWraps) {
    GpuLab::DeviceBuffer<bool> overflowed(1);
    for (const std::int32_t last : {INT32_MAX, 7}) {
        auto values = GpuLab::toGpu(std::vector{1, 2, 3, last});
        add(values, values, values, overflowed.span());
        bool found[1]{};
        GpuLab::download(overflowed, found);
        EXPECT_EQ(found[0], last == INT32_MAX);
    }
}

TEST_F(DeviceSums, TakeMoreThanTwoToThe32Values) {
    GpuLab::DeviceBuffer<std::int32_t> values((std::size_t{1} << 32) + 5);
    GpuLab::fillBytes(values, 1);
    GpuLab::DeviceBuffer<bool> overflowed(1);
    add(values, values, values, overflowed.span());
    GpuLab::DeviceBuffer<IntegerSum> total(1);
    sum(values, total.span());
    EXPECT_EQ(GpuLab::toHost(total).front().value, 0x02020202LL * ((1LL << 32) + 5));
}

TEST(SumVerdict, FailsARungThatIsIdleOrWrapsAround) {
    const auto problem = makeSumProblem({{{"idle"}, [](const detail::IntSumJob&) {}},
                                         {{"in an int"},
                                          [](const detail::IntSumJob& job) {
                                              detail::cpuSum(job);
                                              job.result->value =
                                                  static_cast<std::int32_t>(job.result->value);
                                          }}},
                                        1000, 1);
    EXPECT_FALSE(verdictOfRung(*problem, 0, Processor::Cpu).passed());
    EXPECT_FALSE(verdictOfRung(*problem, 1, Processor::Cpu).passed());
    const auto shortOne = [](const detail::AddJob<float>& job) {
        detail::cpuAdd<float>({job.a, job.b, job.out, job.size - 1});
    };
    EXPECT_FALSE(verdictOfRung(*makeAddProblem({{{"short"}, shortOne}}, 1000, 1), 0, Processor::Cpu)
                     .passed());
}

TEST(SumSweep, NamesTheSizeFromWhichTheGpuStaysAhead) {
    const Ladder ladder = sumSweep();
    std::vector<Figure> figures;
    figures.reserve(12);
    const double times[3][4]{{1, 2, 4, 8}, {9, 9, 9, 9}, {0.5, 3, 3, 3}};
    for (std::size_t i = 0; i < 12; ++i) {
        figures.push_back(
            {ladder.rungs[i / 4].name, std::size_t{1024} << i % 4, times[i / 4][i % 4], {}});
    }
    const std::string text = ladder.report(figures).text;
    EXPECT_TRUE(holds(text, "and transfers, the GPU wins at no size up to 2^13"));
    EXPECT_TRUE(holds(text, "holds, the GPU wins from n = 2^12"));
}

TEST(Defaults, FitEveryCard) {
    EXPECT_TRUE(GpuLab::Harness::defaultCasesFitEveryCard(
        {sumLadder(), sumSweep(), addLadder(), addSweep(), componentsLadder(), generatorLadder()}));
}

} // namespace
} // namespace Tasks::Driver
