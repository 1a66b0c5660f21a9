#include <cmath>
#include <numeric>
#include <thread>

#include <gpulab/detail/current_gpu.h>
#include <gpulab/testing/cards.h>

#include "api/calls.h"
#include "driver/ladders.h"
#include "points.h"

namespace LinReg {
namespace {

using GpuLab::Device;
using GpuLab::InputError;
using GpuLab::Testing::throwsWith;

class Line : public GpuLab::Testing::DeviceTest {
protected:
    static Fit fitOf(const Points& points, Options options = {}) {
        options.device = GetParam();
        return fit(points, options);
    }
    static testing::AssertionResult refuses(const Points& points, const std::string& message,
                                            const Options& options = {}) {
        return throwsWith<InputError>([&] { fitOf(points, options); }, message);
    }
};
GPULAB_ON_BOTH_DEVICES(Line);

TEST_P(Line, SmallFitsMatchTheReferenceWithAndWithoutWeights) {
    for (const std::size_t size : {3, 9, 513, 3073, 7001}) {
        const Cloud cloud(size);
        const Fit plain = fitOf({cloud.x, cloud.y});
        EXPECT_TRUE(matches(plain, cloud.x, cloud.y));
        EXPECT_EQ(plain.device, GetParam());
        EXPECT_TRUE(
            matches(fitOf({cloud.x, cloud.y, cloud.weights}), cloud.x, cloud.y, cloud.weights));
    }
}

TEST_P(Line, TakesFloatsAndIntegersOverManyPieces) {
    const Cloud cloud(700'001);
    const std::vector<float> x(cloud.x.begin(), cloud.x.end());
    const std::vector<float> y(cloud.y.begin(), cloud.y.end());
    const std::vector<std::int16_t> whole(cloud.x.begin(), cloud.x.end());
    const Doubles wideY(y.begin(), y.end());
    EXPECT_TRUE(matches(fitOf({x, y}), Doubles(x.begin(), x.end()), wideY));
    EXPECT_TRUE(matches(fitOf({whole, y, cloud.weights}), Doubles(whole.begin(), whole.end()),
                        wideY, cloud.weights));
}

TEST_P(Line, StatisticsKeepTheirDigitsWhenR2IsAlmostOne) {
    const Cloud cloud(100'000, 1e-7);
    const Fit found = fitOf({cloud.x, cloud.y});
    const Fit right = Driver::referenceFit(cloud.x, cloud.y).fit;
    EXPECT_NEAR(found.residualSd / right.residualSd, 1, 1e-8);
    EXPECT_NEAR(found.slopeStderr / right.slopeStderr, 1, 1e-8);
    EXPECT_NEAR(found.r2, 1, 3e-16);
}

TEST_P(Line, XNearATrillionKeepsTwelveDigitsOfSlope) {
    Cloud cloud(20'000);
    for (std::size_t i = 0; i < cloud.x.size(); ++i) {
        cloud.x[i] = 1e12 + 0.001 * static_cast<double>(i);
        cloud.y[i] = 2 * cloud.x[i] + uniform(1, i);
    }
    EXPECT_NEAR(fitOf({cloud.x, cloud.y}).slope, Driver::referenceFit(cloud.x, cloud.y).fit.slope,
                2e-12);
}

TEST_P(Line, AFarPointOfNoWeightCostsNoDigits) {
    Cloud cloud(5000);
    for (const double weight : {1e-60, 5e-324}) {
        cloud.x[0] = cloud.y[0] = 1e15;
        cloud.weights[0] = weight;
        EXPECT_TRUE(
            matches(fitOf({cloud.x, cloud.y, cloud.weights}), cloud.x, cloud.y, cloud.weights));
    }
}

TEST_P(Line, AFarPointOnTheLineCostsNoDigitsWhereverItComes) {
    for (const std::size_t place : {0, 1, 512, 4999}) {
        Cloud cloud(5000);
        for (std::size_t i = 0; i < cloud.x.size(); ++i) {
            cloud.x[i] = i == place ? 1e17 : cloud.x[i];
            cloud.y[i] = 2 * cloud.x[i] + uniform(1, i);
            cloud.weights[i] = i == place ? 2 : 1;
        }
        const Fit right = Driver::referenceFit(cloud.x, cloud.y).fit;
        for (const Fit& found :
             {fitOf({cloud.x, cloud.y}), fitOf({cloud.x, cloud.y, cloud.weights})}) {
            EXPECT_NEAR(found.intercept, right.intercept, 1e-6) << place;
            EXPECT_NEAR(found.residualSd, right.residualSd, 1e-4) << place;
        }
    }
}

TEST_P(Line, KernelWeightsThatUnderflowAreHarmless) {
    Cloud cloud(40'000);
    std::iota(cloud.x.begin(), cloud.x.end(), 0.0);
    for (std::size_t i = 0; i < cloud.x.size(); ++i) {
        cloud.weights[i] = std::max(5e-324, std::exp(-std::pow((cloud.x[i] - 30'000) / 1000, 2)));
    }
    EXPECT_TRUE(matches(fitOf({cloud.x, cloud.y, cloud.weights}), cloud.x, cloud.y, cloud.weights));
}

TEST_P(Line, SmallWeightsOfZeroAndNansAreLeftOut) {
    const Cloud cloud(4000);
    Cloud holed = cloud;
    Cloud kept(0);
    for (std::size_t i = 0; i < cloud.x.size(); ++i) {
        if (i < 600 || i % 97 == 0) {
            (i % 2 == 0 ? holed.x : holed.y)[i] = NAN;
        } else {
            kept.x.push_back(cloud.x[i]);
            kept.y.push_back(cloud.y[i]);
        }
        holed.weights[i] = std::isnan(holed.x[i] + holed.y[i]) ? 0 : 1;
    }
    const Fit dropping = fitOf({holed.x, holed.y}, {.dropNan = true});
    EXPECT_TRUE(matches(dropping, kept.x, kept.y));
    EXPECT_EQ(dropping.dropped, cloud.x.size() - kept.x.size());
    EXPECT_TRUE(matches(fitOf({holed.x, holed.y, holed.weights}), kept.x, kept.y));
}

// Sum of xy = 25 and of xx = 14, and of yy = 49.
TEST_P(Line, ThroughTheOrigin) {
    const Fit found = fitOf({Doubles{1, 2, 3}, Doubles{3, 2, 6}}, {.throughOrigin = true});
    const double rss = 49 - 625.0 / 14;
    EXPECT_DOUBLE_EQ(found.slope, 25.0 / 14);
    EXPECT_EQ(found.intercept, 0);
    EXPECT_NEAR(found.r2, 1 - rss / 49, 1e-15);
    EXPECT_NEAR(found.slopeStderr, std::sqrt(rss / 2 / 14), 1e-15);
    EXPECT_TRUE(std::isnan(found.interceptStderr));
    EXPECT_EQ(fitOf({Doubles{2, 2}, Doubles{3, 5}}, {.throughOrigin = true}).slope, 2);
    EXPECT_TRUE(refuses({Doubles{0, 0}, Doubles{3, 5}}, "x is constant", {.throughOrigin = true}));
}

TEST_P(Line, ConstantYHasASlopeOfExactlyZero) {
    const Cloud cloud(200'001);
    const Doubles y(cloud.x.size(), 0.1);
    for (const Fit& found : {fitOf({cloud.x, y}), fitOf({cloud.x, y, cloud.weights})}) {
        EXPECT_EQ(found.slope, 0);
        EXPECT_FALSE(std::signbit(found.slope));
        EXPECT_EQ(found.intercept, 0.1);
        EXPECT_EQ(found.residualSd, 0);
        EXPECT_TRUE(std::isnan(found.r2));
    }
}

TEST_P(Line, WholeNumbersOnALineGiveThatLineExactly) {
    Doubles x(1'000'003);
    std::iota(x.begin(), x.end(), 0.0);
    Doubles y = x;
    for (double& value : y) {
        value = 3 * value + 5;
    }
    const Fit found = fitOf({x, y});
    EXPECT_EQ(found.slope, 3);
    EXPECT_EQ(found.intercept, 5);
    EXPECT_EQ(found.r2, 1);
}

TEST_P(Line, TwoPointsHaveNoStandardErrors) {
    const Fit found = fitOf({Doubles{1, 3}, Doubles{7, 11}});
    EXPECT_EQ(found.slope, 2);
    EXPECT_EQ(found.intercept, 5);
    EXPECT_EQ(found.r2, 1);
    EXPECT_TRUE(std::isnan(found.slopeStderr) && std::isnan(found.interceptStderr) &&
                std::isnan(found.residualSd));
}

TEST_P(Line, BadInputSaysWhatIsWrong) {
    const Doubles three{1, 2, 3};
    EXPECT_TRUE(refuses({three, Doubles{1, 2}}, "fit: x has 3 values and y has 2"));
    EXPECT_TRUE(refuses({three, three, Doubles{}}, "weights has 0"));
    EXPECT_TRUE(refuses({Doubles{}, Doubles{}}, "at least two points, and there are none"));
    EXPECT_TRUE(
        refuses({three, Doubles{NAN, 1, NAN}}, "there is one after dropping 2", {.dropNan = true}));
    EXPECT_TRUE(refuses({three, three, Doubles{1, -1, 1}}, "weights[1] is negative"));
    EXPECT_TRUE(refuses({Doubles{1e200, 2e200, 3e200}, three}, "rescale"));
    EXPECT_TRUE(refuses({Doubles{1e-200, 2e-200, 3e-200}, three}, "rescale"));
    EXPECT_TRUE(refuses({Doubles{-1e-200, 0, 1e-200}, three}, "rescale"));
    EXPECT_TRUE(refuses({Doubles{0, -1e-200, 1e-200}, three}, "rescale"));
    EXPECT_TRUE(refuses({three, Doubles{1e-200, 2e-200, 5e-200}}, "rescale"));

    Cloud cloud(300'000);
    EXPECT_TRUE(refuses({Doubles(cloud.x.size(), 0.1), cloud.y, cloud.weights}, "x is constant"));
    cloud.x[299'999] = NAN;
    cloud.y[250'000] = -INFINITY;
    cloud.y[140'000] = NAN;
    EXPECT_TRUE(refuses({cloud.x, cloud.y}, "y[140000] is NaN"));
    EXPECT_TRUE(refuses({cloud.x, cloud.y}, "y[250000] is infinite", {.dropNan = true}));
}

TEST_P(Line, CallsFromSeveralThreadsGiveTheSameBits) {
    const Cloud cloud(600'000);
    const Fit first = fitOf({cloud.x, cloud.y});
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
        thread = std::jthread([&] { EXPECT_TRUE(haveSameBits(fitOf({cloud.x, cloud.y}), first)); });
    }
}

TEST_P(Line, AnAccumulatorOfUnevenChunksMatchesTheWhole) {
    const Cloud cloud(30'000);
    std::array halves{Accumulator({.device = GetParam()}), Accumulator({.device = GetParam()})};
    for (std::size_t begin = 0, step = 0; begin < cloud.x.size(); begin += step++) {
        const std::size_t count = std::min(step, cloud.x.size() - begin);
        halves.at(step % 2).add(
            {std::span(cloud.x).subspan(begin, count), std::span(cloud.y).subspan(begin, count)});
    }
    EXPECT_TRUE(throwsWith<InputError>([&] { halves[0].add({Doubles{1, 2}, Doubles{1, NAN}}); },
                                       "y[1] is NaN"));
    halves[0].merge(halves[1]);
    halves[0].merge(Accumulator());
    EXPECT_TRUE(matches(halves[0].fit(), cloud.x, cloud.y));
    EXPECT_EQ(halves[0].fit().device, GetParam());
}

TEST(Accumulator, LosesNothingOverAMillionSinglePoints) {
    static_assert(std::is_trivially_copyable_v<Accumulator>);
    constexpr std::size_t size = 1'000'000;
    const GpuLab::HostBuffer<double> points = Driver::examplePoints(size, 7);
    const auto x = points.span().first(size);
    const auto y = points.span().last(size);
    Accumulator all;
    for (std::size_t i = 0; i < size; ++i) {
        all.add({x.subspan(i, 1), y.subspan(i, 1)});
    }
    const Fit right = Driver::referenceFit(x, y).fit;
    EXPECT_NEAR(all.fit().intercept, right.intercept, 1e-9);
    EXPECT_NEAR(all.fit().residualSd, right.residualSd, 1e-10);
}

TEST(Auto, NeverStartsCuda) {
    const bool before = GpuLab::detail::hasCudaStarted();
    const Cloud cloud(1'100'000);
    EXPECT_EQ(fit(cloud.x, cloud.y).device, Device::Cpu);
    EXPECT_EQ(GpuLab::detail::hasCudaStarted(), before);
}

TEST(Gpu, IsUsedOrIsAnError) {
    const Doubles x{1, 2, 3};
    const auto call = [&] { return fit(x, x, {.device = Device::Gpu}); };
    if (GpuLab::hasGpu()) {
        EXPECT_EQ(call().device, Device::Gpu);
    } else {
        EXPECT_TRUE(throwsWith<GpuLab::DeviceError>(call, "fit needs a GPU"));
    }
}

TEST(Auto, TakesTheGpuOnlyForPinnedPointsBesideFewCores) {
    using GpuLab::Testing::rtx4060;
    const auto picksGpu = [](bool isPinned, std::size_t threads) {
        return isGpuFaster(detail::costOfFit(1 << 24, isPinned), {threads, true}, rtx4060);
    };
    EXPECT_TRUE(picksGpu(true, 4));
    EXPECT_FALSE(picksGpu(true, 8));
    EXPECT_FALSE(picksGpu(false, 1));
    EXPECT_FALSE(picksGpu(false, 16));
}

} // namespace
} // namespace LinReg
