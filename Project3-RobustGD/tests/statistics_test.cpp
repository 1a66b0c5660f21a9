// What a statistician would check of Method::Auto and Method::Ols. The figures from R are those of
// lm and pt.
#include <algorithm>
#include <cmath>
#include <numbers>

#include <gpulab/philox.h>
#include <gpulab/testing/testing.h>
#include <robust_gd/robust_gd.h>

#include "api/student.h"

namespace RobustGD {
namespace {

using Numbers = std::vector<double>;

Numbers normals(std::size_t count, std::uint64_t stream) {
    Numbers values(count);
    for (std::size_t i = 0; i < count; ++i) {
        const GpuLab::PhiloxBlock random = GpuLab::philox(20, stream, i);
        values[i] = std::sqrt(-2 * std::log((random.word[0] + 0.5) * 0x1p-32)) *
                    std::cos(2 * std::numbers::pi * random.word[1] * 0x1p-32);
    }
    return values;
}

// y is the sum of the predictors, and noise of 1.
struct Plane {
    std::vector<Numbers> x;
    Numbers y;

    Plane(std::size_t count, std::size_t predictors, std::uint64_t seed = 0)
        : y(normals(count, 100 * seed)) {
        for (std::size_t j = 1; j <= predictors; ++j) {
            std::ranges::transform(y, x.emplace_back(normals(count, 100 * seed + j)), y.begin(),
                                   std::plus{});
        }
    }

    Data data() const { return {{x.begin(), x.end()}, y}; }
};

void expectRelative(const Numbers& found, const Numbers& expected, double tolerance) {
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t j = 0; j < found.size(); ++j) {
        EXPECT_NEAR(found[j], expected[j], tolerance * std::abs(expected[j])) << "at " << j;
    }
}

class Statistics : public GpuLab::Testing::DeviceTest {
protected:
    // Descent is only a start, and these tests are of what follows it.
    static Options on(Options options = {}) {
        options.device = GetParam();
        options.training.steps = 256;
        return options;
    }
};
GPULAB_ON_BOTH_DEVICES(Statistics);

TEST(Student, MatchesR) {
    using detail::twoSidedPValue;
    expectRelative({twoSidedPValue(0.1, 1), twoSidedPValue(-1, 3), twoSidedPValue(2.5, 16),
                    twoSidedPValue(40, 5), twoSidedPValue(0.5, 1e6), twoSidedPValue(2, 250),
                    twoSidedPValue(9, 1e9), twoSidedPValue(0, 7), twoSidedPValue(HUGE_VAL, 7)},
                   {0.936548965139, 0.391002218956, 0.0236742254515, 1.84119621718e-07,
                    0.617075187472, 0.0465821053433, 2.25718060515e-19, 1, 0},
                   1e-7);
}

TEST_P(Statistics, SmallOlsMatchesRWithWeightsAndThroughTheOrigin) {
    const Numbers x{1, 2, 3, 4, 5, 6, 7};
    const Numbers y{2.1, 3.9, 6.2, 7.8, 10.4, 11.7, 99};
    const Numbers weights{1, 2, 1, 4, 1, 0.5, 0};
    const Fit line = fit({{x}, y, weights}, on({Method::Ols}));
    expectRelative(line.coefficients, {0.00825688073394, 1.98348623853211}, 1e-10);
    expectRelative(line.standardErrors, {0.2795908249114, 0.0770778712243}, 1e-10);
    expectRelative(line.pValues, {9.77855011410e-01, 1.35454611285e-05}, 1e-9);
    expectRelative({line.scale, line.r2}, {0.319761952743, 0.993995931507}, 1e-10);
    EXPECT_EQ(line.dropped, 1U);

    const Fit curve = fit({{std::span(x).first(6)}, std::span(y).first(6)},
                          on({.method = Method::Ols, .degree = 2, .throughOrigin = true}));
    expectRelative(curve.coefficients, {0, 2.0697544642857, -0.0146205357143}, 1e-10);
    EXPECT_TRUE(std::isnan(curve.standardErrors[0]));
    expectRelative({curve.standardErrors[1], curve.standardErrors[2], curve.pValues[2], curve.r2},
                   {0.1205328078147, 0.0241065615629, 5.76922160541e-01, 0.999119593056}, 1e-9);
}

TEST_P(Statistics, AutoIsEfficientAndHonestOnTwentyCleanRows) {
    constexpr std::size_t fits = 400;
    const Plane plane(20 * fits, 3);
    std::vector<std::uint32_t> groups(plane.y.size());
    std::ranges::generate(groups, [i = 0U]() mutable { return i++ / 20; });
    const std::vector<Fit> robust = fitGroups(plane.data(), groups, fits, on());
    const std::vector<Fit> plain = fitGroups(plane.data(), groups, fits, on({Method::Ols}));

    double robustSquares = 0;
    double plainSquares = 0;
    double covered = 0;
    double flagging = 0;
    for (std::size_t m = 0; m < fits; ++m) {
        for (std::size_t j = 0; j < 4; ++j) {
            const double truth = j == 0 ? 0 : 1;
            const double error = robust[m].coefficients[j] - truth;
            robustSquares += error * error;
            plainSquares += std::pow(plain[m].coefficients[j] - truth, 2);
            covered += std::abs(error) < 2.119905 * robust[m].standardErrors[j] ? 1 : 0; // t, 16
        }
        flagging += robust[m].outliers.size() >= 4 ? 1 : 0;
    }
    EXPECT_GE(plainSquares / robustSquares, 0.85);
    EXPECT_LE(flagging / fits, 0.025);
    EXPECT_NEAR(covered / (4 * fits), 0.95, 0.03);
}

TEST_P(Statistics, AutoBearsAsManyWildRowsAsASmallTableAllows) {
    for (const std::size_t count : {4, 5, 6, 8}) {
        Numbers x(count);
        Numbers y = normals(count, count);
        const std::size_t wild = (count - 2) / 2;
        for (std::size_t i = 0; i < count; ++i) {
            x[i] = static_cast<double>(i);
            y[i] = 2 * x[i] + 0.01 * y[i] + (i % 2 == 1 && i / 2 < wild ? 50 : 0);
        }
        const Fit found = fit({{x}, y}, on());
        EXPECT_NEAR(found.coefficients[1], 2, 0.05) << count;
        EXPECT_EQ(found.outliers.size(), wild) << count;
    }
}

// Far out in every predictor, in one, and as a tight cluster.
TEST_P(Statistics, AutoSeesThroughThreeKindsOfLeverageInTenPredictors) {
    for (const std::uint64_t kind : {0, 1, 2}) {
        Plane plane(200, 10, kind);
        for (std::size_t i = 0; i < 60; ++i) {
            for (std::size_t j = 0; j < 10; ++j) {
                plane.x[j][i] *= kind == 2 ? 0.1 : 1;
                plane.x[j][i] += kind == 0 ? 5 : j == 0 ? 10 : 0;
            }
            plane.y[i] = kind == 2 ? 40 + 0.01 * plane.y[i] : plane.y[i] - 10;
        }
        const Fit found = fit(plane.data(), {.device = GetParam()});
        for (std::size_t j = 1; j <= 10; ++j) {
            EXPECT_NEAR(found.coefficients[j], 1, 0.3) << kind;
        }
        ASSERT_GE(found.outliers.size(), 60U) << kind;
        EXPECT_EQ(found.outliers[59], 59U) << kind;
        EXPECT_EQ(found.doubt, Doubt::ManyOutliers);
    }
}

TEST_P(Statistics, AutoJudgesEachRowByItsOwnWeight) {
    const Numbers x = normals(120, 1);
    Numbers y = normals(120, 2);
    Numbers weights(120);
    for (std::size_t i = 0; i < y.size(); ++i) {
        weights[i] = i % 2 == 0 ? 1e4 : 1;
        y[i] = 3 * x[i] + y[i] / std::sqrt(weights[i]);
    }
    y[10] += 0.5; // 50 of its own standard deviations, and half of the next row's.
    y[20] = NAN;
    const Fit found = fit({{x}, y, weights}, on({.throughOrigin = true}));
    EXPECT_EQ(found.coefficients[0], 0);
    EXPECT_NEAR(found.coefficients[1], 3, 0.005);
    EXPECT_NEAR(found.standardErrors[1], 0.01 / std::sqrt(58), 0.0004);
    EXPECT_NEAR(found.scale, 1, 0.2);
    EXPECT_LE(found.outliers.size(), 5U);
    ASSERT_EQ(found.robustnessWeights.size(), y.size());
    EXPECT_EQ(found.robustnessWeights[10], 0);
    EXPECT_TRUE(std::isnan(found.robustnessWeights[20]));
    EXPECT_EQ(found.doubt, Doubt::None);
}

// The model has three parts, and the first is unlikely to hold a sample of every rare level.
TEST_P(Statistics, AutoUsesEverySampleOfALargeModel) {
    constexpr std::size_t count = 9000;
    Plane plane(count, 1);
    std::vector<std::uint32_t> levels(count);
    for (std::size_t i = 0; i < count; ++i) {
        levels[i] = i < 5 ? 1 + static_cast<std::uint32_t>(i) : 0;
        plane.y[i] += 50.0 * levels[i];
    }
    std::ranges::move(indicatorsOf(levels, 6), std::back_inserter(plane.x));
    const Fit plain = fit(plane.data(), on({Method::Ols}));
    const Fit robust = fit(plane.data(), on());
    EXPECT_TRUE(robust.converged);
    for (std::size_t j = 0; j < plain.coefficients.size(); ++j) {
        EXPECT_NEAR(robust.coefficients[j], plain.coefficients[j], plain.standardErrors[j]) << j;
    }
    EXPECT_NEAR(robust.standardErrors[1] / plain.standardErrors[1], 1 / std::sqrt(0.95), 0.02);
    EXPECT_NEAR(robust.scale / plain.scale, 1, 0.01);
    EXPECT_NEAR(static_cast<double>(robust.outliers.size()), 0.0124 * count, 30);
}

// The first level has no column of its own, so both it and the last take a turn as the common one.
TEST_P(Statistics, AutoFindsEachRareLevelOfALargeModelDespiteItsOutliers) {
    constexpr std::size_t count = 20'000;
    constexpr std::uint32_t rare = 8;
    for (const bool isFirstRare : {false, true}) {
        Plane plane(count, 1);
        std::vector<std::uint32_t> levels(count, isFirstRare ? rare : 0);
        for (std::uint32_t i = 0; i < 10 * rare; ++i) {
            levels[i] = i / 10 + (isFirstRare ? 0 : 1);
            plane.y[i] += i % 10 < 3 ? 40 : 0;
        }
        std::ranges::move(indicatorsOf(levels, rare + 1), std::back_inserter(plane.x));
        const Fit found = fit(plane.data(), on());
        for (std::size_t j = 0; j < found.coefficients.size(); ++j) {
            EXPECT_NEAR(found.coefficients[j], j == 1 ? 1 : 0, 2) << isFirstRare << " " << j;
        }
        for (std::size_t i = 0; i < 10 * rare; ++i) {
            EXPECT_EQ(found.robustnessWeights[i] == 0, i % 10 < 3) << isFirstRare << " " << i;
        }
        EXPECT_EQ(found.doubt, Doubt::None);
    }
}

TEST_P(Statistics, AutoDoubtsALevelWhoseRowsDisagree) {
    for (const std::uint32_t rare : {0, 2}) {
        Plane plane(100, 1);
        std::vector<std::uint32_t> levels(100);
        for (std::uint32_t i = 0; i < levels.size(); ++i) {
            levels[i] = i < 2 ? rare : (rare + 1 + i % 2) % 3;
        }
        std::ranges::move(indicatorsOf(levels, 3), std::back_inserter(plane.x));
        EXPECT_EQ(fit(plane.data(), on()).doubt, Doubt::None) << rare;
        plane.y[0] += 40;
        EXPECT_EQ(fit(plane.data(), on()).doubt, Doubt::ManyOutliers) << rare;
    }
}

// Few random starts are free of the cluster, and it is as near the medians as the right rows are.
TEST_P(Statistics, AutoSeesThroughATightClusterThatIsNotFarOut) {
    for (const std::size_t count : {200, 300, 500}) {
        Plane plane(count, 10, count);
        const std::size_t wrong = 3 * count / 10;
        std::ranges::copy(normals(wrong, 99), plane.y.begin());
        for (Numbers& x : plane.x) {
            std::ranges::transform(std::span(x).first(wrong), x.begin(),
                                   [](double value) { return 3 + 0.1 * value; });
        }
        const Fit found = fit(plane.data(), on());
        for (std::size_t j = 1; j <= 10; ++j) {
            EXPECT_NEAR(found.coefficients[j], 1, 0.3) << count;
        }
    }
}

// Chi-square and lognormal noise. Their tight cores have scales of about 0.2 and 0.4.
TEST_P(Statistics, AutoDoesNotTakeTheCoreOfSkewedNoiseForAMajority) {
    for (const std::size_t count : {300, 2000}) {
        for (const bool isChiSquare : {true, false}) {
            const Numbers x = normals(count, 1);
            Numbers y = normals(count, 2);
            std::ranges::transform(y, x, y.begin(), [&](double normal, double at) {
                return at + (isChiSquare ? normal * normal : std::exp(1.5 * normal));
            });
            const Fit found = fit({{x}, y}, on());
            EXPECT_GT(found.scale, isChiSquare ? 0.5 : 0.8) << count;
            EXPECT_LT(found.outliers.size(), count / 4) << count;
        }
    }
}

// A panel of firms, each larger and noisier than the last, and with a slope of its own.
TEST_P(Statistics, AutoWithCategoriesDoesNotDependOnTheSeed) {
    constexpr std::size_t count = 96;
    constexpr std::uint32_t firms = 8;
    std::vector<Numbers> x{normals(count, 12)};
    Numbers y = normals(count, 13);
    const Numbers slopes = normals(firms, 14);
    std::vector<std::uint32_t> levels(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        levels[i] = i % firms;
        const double size = std::pow(1.5, levels[i]);
        x[0][i] *= size;
        y[i] = size * (5 + y[i]) + (1 + 0.3 * slopes[levels[i]]) * x[0][i];
    }
    std::ranges::move(indicatorsOf(levels, firms), std::back_inserter(x));
    const Data data{{x.begin(), x.end()}, y};
    const Fit first = fit(data, on());
    for (const std::uint64_t seed : {1, 2, 3}) {
        const Fit other = fit(data, on({.seed = seed}));
        for (std::size_t j = 0; j < first.coefficients.size(); ++j) {
            EXPECT_NEAR(other.coefficients[j], first.coefficients[j], 0.1 * first.scale) << seed;
        }
    }
}

TEST(Arguments, WeightsAndLevelsAreChecked) {
    using GpuLab::InputError;
    using GpuLab::Testing::throwsWith;
    const Numbers x{1, 2, 3, 4};
    const auto refuses = [&](const Numbers& weights, const Options& options, const char* text) {
        EXPECT_TRUE(throwsWith<InputError>([&] { fit({{x}, x, weights}, options); }, text)) << text;
    };
    refuses({1, 1}, {}, "weights has 2");
    refuses({1, 1, -1, 1}, {}, "weights[2] is negative");
    refuses({1, 1, HUGE_VAL, 1}, {}, "infinite");
    refuses(x, {Method::TrimmedGd}, "takes no weights");
    refuses({}, {.method = Method::TrimmedGd, .throughOrigin = true}, "intercept");
    refuses({}, {.degree = 0, .throughOrigin = true}, "nothing to fit");

    const std::vector<std::uint32_t> levels{2, 0, 1, 3};
    const std::vector<Numbers> columns = indicatorsOf(levels, 3);
    EXPECT_EQ(Numbers(columns.at(1).begin(), columns[1].end() - 1), (Numbers{1, 0, 0}));
    EXPECT_TRUE(std::isnan(columns[0][3]));
    EXPECT_TRUE(throwsWith<InputError>([&] { indicatorsOf(levels, 1); }, "from 2 to 64"));
}

} // namespace
} // namespace RobustGD
