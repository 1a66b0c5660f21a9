#include <gpulab/detail/call.h>
#include <gpulab/testing/cards.h>
#include <gpulab/testing/testing.h>

namespace GpuLab::detail {
namespace {

using Testing::coldDesktop;
using Testing::gtx1650;
using Testing::h200;
using Testing::rtx4060;
using Testing::warmDesktop;

TEST(Call, AnErrorKeepsItsCauseApart) {
    try {
        Call("a: b", Device::Cpu).refuse("c: d");
    } catch (const InputError& error) {
        EXPECT_STREQ(error.what(), "a: b: c: d");
        EXPECT_STREQ(error.cause(), "c: d");
    }
    EXPECT_STREQ(Error("c: d").cause(), "c: d");
}

TEST(Call, ArraysOverlapOnlyIfTheyShareAByte) {
    const std::byte bytes[4]{};
    const std::span all(bytes);
    EXPECT_TRUE(overlap(all.first(3), all.last(2)));
    EXPECT_FALSE(overlap(all.first(2), all.last(2)));
    EXPECT_FALSE(overlap(all, all.subspan(2, 0)));
}

// Their peaks in doubles are 0.09, 0.24 and 33 TFLOP/s, and in floats 3, 15 and 67.
TEST(Cost, TheRatesAreTheCards) {
    const Cost teraflop{.cpuMs = 8 * 1000, .flops = 1e12, .isOfDoubles = true};
    EXPECT_FALSE(isGpuFaster(teraflop, warmDesktop, gtx1650));
    EXPECT_FALSE(isGpuFaster(teraflop, warmDesktop, rtx4060));
    EXPECT_TRUE(isGpuFaster(teraflop, warmDesktop, h200));
    EXPECT_TRUE(isGpuFaster({.cpuMs = 8 * 1000, .flops = 1e12}, warmDesktop, gtx1650));
    const Cost stream{.cpuMs = 8 * 1000, .memoryBytes = 1e11};
    EXPECT_FALSE(isGpuFaster(stream, warmDesktop, gtx1650));
    EXPECT_TRUE(isGpuFaster(stream, warmDesktop, rtx4060));
}

TEST(Cost, ShortWorkDoesNotRepayStartingCuda) {
    EXPECT_FALSE(isGpuFaster({.cpuMs = 8 * 300}, coldDesktop, h200));
    EXPECT_TRUE(isGpuFaster({.cpuMs = 8 * 300}, warmDesktop, h200));
    EXPECT_TRUE(isGpuFaster({.cpuMs = 8 * 300, .mostCores = 1}, coldDesktop, h200));
}

using CallOnGpu = Testing::GpuTest;

TEST_F(CallOnGpu, AutoFallsBackOnTheCpuWhenTheGpuIsFull) {
    std::vector<bool> places;
    const auto work = [&](Place place) {
        places.push_back(place.onGpu);
        if (place.onGpu) {
            throw OutOfMemoryError("full");
        }
    };
    EXPECT_EQ(Call("f", Device::Auto).run({.cpuMs = 1e9}, work), Device::Cpu);
    EXPECT_EQ(places, (std::vector{true, false}));
    EXPECT_TRUE(Testing::throwsWith<OutOfMemoryError>([&] { Call("f", Device::Gpu).run(work); },
                                                      "f: full"));
}

} // namespace
} // namespace GpuLab::detail
