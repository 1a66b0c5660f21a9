// The library's scan and compaction, on host arrays and both devices.
#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>
#include <thread>

#include <stream_compaction/stream_compaction.h>

#include "values.h"

namespace StreamCompaction::Tests {
namespace {

using GpuLab::InputError;
using GpuLab::Testing::throwsWith;

using Scan = GpuLab::Testing::DeviceTest;
using Compact = GpuLab::Testing::DeviceTest;
GPULAB_ON_BOTH_DEVICES(Scan);
GPULAB_ON_BOTH_DEVICES(Compact);

// Sums below 2^24 are exact in every type.
template <class T>
void expectExactScans(std::size_t size, GpuLab::Device device) {
    const std::vector<T> in = randomBelow<T>(size, 2);
    std::vector<T> expected(size);
    std::vector<T> out(size, T{7});
    std::exclusive_scan(in.begin(), in.end(), expected.begin(), T{});
    exclusiveScan(in, out, device);
    EXPECT_TRUE(sameBits(out, expected));

    std::partial_sum(in.begin(), in.end(), expected.begin());
    out = in;
    inclusiveScan(out, out, device);
    EXPECT_TRUE(sameBits(out, expected));
}

TEST_P(Scan, SmallArraysOfEveryTypeAreExactAlsoInPlace) {
    forEachType([]<class T>(T) {
        for (const std::size_t size : {0U, 1U, 4097U, 70'001U}) {
            expectExactScans<T>(size, GetParam());
        }
    });
}

// Where the GPU's look-back first uses a group's sum, and a run's total.
TEST_P(Scan, IsExactAtEachLevelOfTheLookBack) {
    for (const std::size_t tiles : {192U, 1024U, 1184U}) {
        expectExactScans<double>(tiles * 4096 + 1, GetParam());
    }
    expectExactScans<float>(std::size_t{2209} * 8192 - 1, GetParam());
}

TEST_P(Scan, IntegersWrapAround) {
    std::vector values{INT_MAX, 1, -1};
    inclusiveScan(values, values, GetParam());
    EXPECT_EQ(values, (std::vector{INT_MAX, INT_MIN, INT_MAX}));

    auto wide = randomBits<unsigned long long>(100'000);
    auto expected = wide;
    std::partial_sum(wide.begin(), wide.end(), expected.begin());
    inclusiveScan(std::span(wide), std::span(wide), GetParam());
    EXPECT_TRUE(sameBits(wide, expected));
}

// No sum passes through more than 64 roundings of relative size 2^-24, and the terms are positive.
TEST_P(Scan, FloatsAreAccurateAndRepeatBitForBit) {
    std::vector<float> in = randomBelow<float>(3'000'000, 1000);
    std::ranges::for_each(in, [](float& value) { value /= 7; });
    std::vector<float> first(in.size());
    inclusiveScan(in, first, GetParam());
    double exact = 0;
    for (std::size_t i = 0; i < in.size(); ++i) {
        exact += in[i];
        ASSERT_TRUE(std::abs(first[i] - exact) <= 64 * 0x1p-24 * exact) << i;
    }
    for (int run = 0; run < 3; ++run) {
        std::vector<float> again = in;
        inclusiveScan(again, again, GetParam());
        ASSERT_TRUE(sameBits(again, first));
    }
}

TEST_P(Scan, InfinityAndNanReachOnlyLaterSums) {
    std::vector<double> values(200'000, 1);
    values[70'001] = HUGE_VAL;
    values[150'000] = std::nan("");
    exclusiveScan(values, values, GetParam());
    EXPECT_EQ(values[70'001], 70'001);
    EXPECT_EQ(values[70'002], HUGE_VAL);
    EXPECT_EQ(values[150'000], HUGE_VAL);
    EXPECT_TRUE(std::isnan(values[150'001]) && std::isnan(values.back()));
}

TEST_P(Scan, IsSafeFromSeveralThreads) {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (std::size_t t = 0; t < 4; ++t) {
        threads.emplace_back(
            [t, device = GetParam()] { expectExactScans<int>(2'100'000 + t, device); });
    }
}

TEST_P(Compact, SmallArraysOfEveryTypeKeepTheirOrderAlsoInPlace) {
    forEachType([]<class T>(T) {
        for (const std::size_t size : {0U, 1U, 4097U, 140'001U}) {
            std::vector<T> in = randomBits<T>(size);
            const std::vector<int> keep = randomBelow<int>(size, 3, 2);
            std::ranges::transform(in, keep, in.begin(),
                                   [](T value, int k) { return k != 0 ? value : T{}; });
            std::vector<T> expected(size, T{7});
            const auto kept = static_cast<std::size_t>(
                std::remove_copy(in.begin(), in.end(), expected.begin(), T{}) - expected.begin());

            std::vector<T> out(size, T{7});
            EXPECT_EQ(compact(in, out, GetParam()), kept);
            EXPECT_TRUE(sameBits(out, expected));
            in.resize(compact(in, in, GetParam()));
            expected.resize(kept);
            EXPECT_TRUE(sameBits(in, expected));
        }
    });
}

TEST_P(Compact, DropsNegativeZeroButKeepsNanAndTheLowestInteger) {
    const float nan = std::nanf("");
    std::vector floats{-0.0F, nan, 0.0F, 1e-45F};
    floats.resize(compact(floats, floats, GetParam()));
    EXPECT_TRUE(sameBits(floats, {nan, 1e-45F}));
    std::vector<std::int64_t> integers{INT64_MIN, 0, std::int64_t{1} << 32};
    EXPECT_EQ(compact(integers, integers, GetParam()), 2U);
}

TEST(Arguments, UnequalSizesAndOverlapAreRefusedBeforeAnythingChanges) {
    std::vector values{1, 2, 3, 4};
    const std::span all(values);
    EXPECT_TRUE(throwsWith<InputError>([&] { exclusiveScan(all.first(1), all.last(2)); },
                                       "exclusiveScan: the input has 1 elements and the output 2"));
    EXPECT_TRUE(throwsWith<InputError>([&] { compact(all.first(3), all.last(3)); },
                                       "compact: the input and the output overlap"));
    EXPECT_EQ(values, (std::vector{1, 2, 3, 4}));
}

TEST(Arguments, TheGpuIsUsedOrMissedButNeverReplaced) {
    std::vector values{1, 2};
    const auto scan = [&] { inclusiveScan(values, values, GpuLab::Device::Gpu); };
    if (GpuLab::hasGpu()) {
        scan();
    } else {
        EXPECT_TRUE(throwsWith<GpuLab::DeviceError>(scan, "inclusiveScan needs a GPU"));
    }
    EXPECT_EQ(values[1], GpuLab::hasGpu() ? 3 : 2);
}

} // namespace
} // namespace StreamCompaction::Tests
