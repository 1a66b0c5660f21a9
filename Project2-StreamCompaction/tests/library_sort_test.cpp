// The library's sorts, on host arrays and both devices.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <gpulab/testing/cards.h>
#include <stream_compaction/stream_compaction.h>

#include "api/arguments.h"
#include "values.h"

namespace StreamCompaction::Tests {
namespace {

using GpuLab::InputError;
using GpuLab::Testing::throwsWith;

using Sort = GpuLab::Testing::DeviceTest;
GPULAB_ON_BOTH_DEVICES(Sort);

template <class T>
std::vector<T> keysWithoutNan(std::size_t size) {
    std::vector<T> keys = randomBits<T>(size);
    if constexpr (std::is_floating_point_v<T>) {
        std::ranges::replace_if(keys, [](T key) { return std::isnan(key); }, T{1});
    }
    return keys;
}

template <class T>
void expectSorts(std::vector<T> keys, GpuLab::Device device) {
    std::vector<T> expected = keys;
    std::sort(expected.begin(), expected.end());
    std::vector<T> out(keys.size());
    sortKeys(keys, out, device);
    EXPECT_TRUE(sameBits(out, expected));
    sortKeys(keys, keys, device);
    EXPECT_TRUE(sameBits(keys, expected));
}

TEST_P(Sort, SmallArraysOfEveryTypeAreSortedAlsoInPlace) {
    forEachType([]<class T>(T) {
        for (const std::size_t size : {0U, 1U, 513U, 4096U, 8191U, 8192U, 16'385U}) {
            expectSorts(keysWithoutNan<T>(size), GetParam());
        }
    });
}

// Long runs that agree in their low digits are where the GPU ranks without keeping order.
TEST_P(Sort, SortsKeysThatShareDigits) {
    for (const std::uint32_t mask : {0xFFFFFF00U, 0xFFFF0101U, 0xFF000003U, 0x00FF00FFU}) {
        std::vector<std::uint32_t> keys = randomBits<std::uint32_t>(300'007);
        std::ranges::for_each(keys, [&](std::uint32_t& key) { key &= mask; });
        expectSorts(keys, GetParam());
    }
}

template <class Key, class Value>
void expectStablePairs(std::size_t size, GpuLab::Device device) {
    const std::vector<Key> pool = keysWithoutNan<Key>(300);
    std::vector<Key> keys;
    for (const std::size_t pick : randomBelow<std::size_t>(size, 300, 2)) {
        keys.push_back(pool[pick]);
    }
    std::vector<Value> values = randomBits<Value>(size, 3);
    std::vector<std::size_t> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(keys[i], i); });
    std::vector<Key> expectedKeys;
    std::vector<Value> expectedValues;
    for (const std::size_t i : order) {
        expectedKeys.push_back(keys[i]);
        expectedValues.push_back(values[i]);
    }

    std::vector<Key> keysOut(size);
    std::vector<Value> valuesOut(size);
    sortPairs(keys, keysOut, values, valuesOut, device);
    EXPECT_TRUE(sameBits(keysOut, expectedKeys));
    EXPECT_TRUE(sameBits(valuesOut, expectedValues));
    sortPairs(keys, keys, values, values, device);
    EXPECT_TRUE(sameBits(keys, expectedKeys));
    EXPECT_TRUE(sameBits(values, expectedValues));
}

void expectStablePairsOfEachSize(std::size_t size, GpuLab::Device device) {
    expectStablePairs<std::int32_t, float>(size, device);
    expectStablePairs<float, std::uint64_t>(size, device);
    expectStablePairs<std::uint64_t, std::int32_t>(size, device);
    expectStablePairs<double, double>(size, device);
}

TEST_P(Sort, SmallArraysOfPairsKeepTheOrderOfEqualKeys) {
    // Whole tiles of either size, and one more or less.
    for (const std::size_t size : {4095U, 8192U, 16'385U}) {
        expectStablePairsOfEachSize(size, GetParam());
    }
}

TEST_P(Sort, PairsInMoreTilesThanRunAtOnceKeepThatOrderToo) {
    expectStablePairsOfEachSize(GetParam() == GpuLab::Device::Gpu ? 4'000'001 : 100'001,
                                GetParam());
}

template <class T>
void expectSpecialFloatsInOrder(GpuLab::Device device) {
    using Limits = std::numeric_limits<T>;
    const std::vector<T> expected{-Limits::infinity(),
                                  Limits::lowest(),
                                  -Limits::denorm_min(),
                                  -T{0},
                                  T{0},
                                  Limits::denorm_min(),
                                  Limits::max(),
                                  Limits::infinity(),
                                  Limits::quiet_NaN(),
                                  -Limits::quiet_NaN()};
    std::vector<T> keys(expected.rbegin(), expected.rend());
    sortKeys(keys, keys, device);
    EXPECT_TRUE(sameBits(keys, expected));

    keys = randomBits<T>(50'000);
    const auto isNan = [](T key) { return std::isnan(key); };
    const auto nans = std::ranges::count_if(keys, isNan);
    sortKeys(keys, keys, device);
    EXPECT_GT(nans, 0);
    EXPECT_TRUE(std::all_of(keys.end() - nans, keys.end(), isNan));
    EXPECT_TRUE(std::is_sorted(keys.begin(), keys.end() - nans));
}

TEST_P(Sort, PutsNegativeZeroBeforeZeroAndEveryNanLast) {
    expectSpecialFloatsInOrder<float>(GetParam());
    expectSpecialFloatsInOrder<double>(GetParam());
}

template <class T>
void expectSortsByLowBits(std::vector<T> keys, int bits, GpuLab::Device device) {
    std::vector<std::pair<std::uint64_t, std::size_t>> order;
    order.reserve(keys.size());
    for (const T key : keys) {
        order.emplace_back(static_cast<std::uint64_t>(key) & ((std::uint64_t{1} << bits) - 1),
                           order.size());
    }
    std::sort(order.begin(), order.end());
    std::vector<T> expected(keys.size());
    std::ranges::transform(order, expected.begin(),
                           [&](const auto& entry) { return keys[entry.second]; });

    std::vector<T> out(keys.size());
    sortKeys(keys, out, device, {.keyBits = bits});
    EXPECT_TRUE(sameBits(out, expected)) << bits;
    sortKeys(keys, keys, device, {.keyBits = bits});
    EXPECT_TRUE(sameBits(keys, expected)) << bits;
}

TEST_P(Sort, SmallNarrowKeysAreSorted) {
    expectSortsByLowBits(randomBelow<int>(40'001, 1000), 10, GetParam());
    expectSortsByLowBits(randomBelow<std::uint64_t>(40'001, 5), 7, GetParam());
}

TEST_P(Sort, KeyBitsLosesNoHigherBitsAndIsStable) {
    for (const int bits : {0, 1, 8, 11, 17, 24, 31}) {
        expectSortsByLowBits(randomBits<int>(70'001), bits, GetParam());
    }
    expectSortsByLowBits(randomBits<std::int64_t>(70'001), 53, GetParam());

    std::vector<int> oneStray = randomBelow<int>(1'100'000, 1 << 15);
    expectSortsByLowBits(oneStray, 15, GetParam());
    oneStray.back() = -7;
    expectSortsByLowBits(oneStray, 15, GetParam());
}

TEST(SortArguments, AreRefusedWithTheirCause) {
    std::vector keys{2, 1};
    std::vector values{1.0F, 2.0F, 3.0F};
    const auto cpu = GpuLab::Device::Cpu;
    EXPECT_TRUE(throwsWith<InputError>([&] { sortPairs(keys, keys, values, values); },
                                       "2 keys and 3 values"));
    EXPECT_TRUE(throwsWith<InputError>([&] { sortPairs(keys, keys, keys, keys); }, "overlap"));
    EXPECT_TRUE(throwsWith<InputError>([&] { sortKeys(keys, keys, cpu, {.keyBits = 33}); },
                                       "from 0 to 32"));
    EXPECT_TRUE(throwsWith<InputError>([&] { sortKeys(values, values, cpu, {.keyBits = 8}); },
                                       "integer keys"));
}

TEST(Auto, SortsOnTheGpuWhenThatRepaysItsStartAndTheBus) {
    using namespace GpuLab::Testing;
    for (const GpuLab::detail::Card& card : {gtx1650, rtx4060, h200}) {
        EXPECT_TRUE(isGpuFaster(detail::costOfSort(1 << 30, 4, 32), coldDesktop, card));
        EXPECT_FALSE(isGpuFaster(detail::costOfSort(1 << 24, 4, 32), coldDesktop, card));
        EXPECT_TRUE(isGpuFaster(detail::costOfSort(1 << 24, 4, 32), warmDesktop, card));
        EXPECT_FALSE(isGpuFaster(detail::costOfSort(1 << 24, 16, 8), warmDesktop, card));
    }
}

} // namespace
} // namespace StreamCompaction::Tests
