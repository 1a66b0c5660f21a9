// The library's calls on host data.
#include <algorithm>
#include <bit>
#include <cmath>

#include <gpulab/testing/testing.h>

#include "driver/fit_problem.h"

namespace RobustGD::Driver {
namespace {

using GpuLab::Device;
using GpuLab::InputError;
using GpuLab::Testing::throwsWith;
using Values = std::vector<double>;
using Indices = std::vector<std::uint64_t>;

constexpr std::array solvingMethods{Method::Auto, Method::Lts, Method::Huber, Method::Ols};

template <class Function>
Values tabulate(std::size_t count, Function function) {
    Values values(count);
    for (std::size_t i = 0; i < count; ++i) {
        values[i] = function(static_cast<double>(i));
    }
    return values;
}

// Uniform in [-1, 1].
Values uniform(std::size_t count, std::uint64_t stream) {
    return makeDataSet({.epsilon = 0, .samples = count}, 7, stream).x;
}

void expectNear(const Values& found, const Values& expected, double tolerance) {
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
        EXPECT_NEAR(found[i], expected[i], tolerance) << "at " << i;
    }
}

class Methods : public GpuLab::Testing::DeviceTest {
protected:
    static Options on(Options options = {}) {
        options.device = GetParam();
        return options;
    }
};
GPULAB_ON_BOTH_DEVICES(Methods);

TEST_P(Methods, FindAnExactLineDespiteOneWildPoint) {
    for (const std::size_t count : {4, 5, 20, 150}) {
        for (const double wild : {-3.0, 1e6, 1e300}) {
            const Values x = tabulate(count, [](double i) { return 0.1 * i; });
            Values y = tabulate(count, [](double i) { return 1 + 0.2 * i; });
            y[2] = wild;
            const Fit found = fit({{x}, y}, on({.training = {.steps = 50}}));
            expectNear(found.coefficients, {1, 2}, 1e-13);
            EXPECT_EQ(found.outliers, Indices{2}) << count << " " << wild;
            EXPECT_LT(found.scale, 1e-13);
            EXPECT_TRUE(found.converged);
            EXPECT_EQ(found.device, GetParam());
        }
    }
}

TEST_P(Methods, AllFitAConstantAndAnExactParabola) {
    const Values x = tabulate(9, [](double i) { return i - 2; });
    const Values flat(x.size(), 7.5);
    const Values y = tabulate(9, [](double i) { return 3 - (i - 2) + 0.5 * (i - 2) * (i - 2); });
    for (const Method method : solvingMethods) {
        const Fit level = fit({{x}, flat}, on({method}));
        EXPECT_EQ(level.coefficients, (Values{7.5, 0}));
        EXPECT_EQ(level.outliers, Indices{});
        const Fit parabola = fit({{x}, y}, on({method, 2, {.steps = 50}}));
        expectNear(parabola.coefficients, {3, -1, 0.5}, 1e-12);
        EXPECT_EQ(parabola.outliers, Indices{});
        EXPECT_TRUE(level.converged && parabola.converged);
    }
}

TEST_P(Methods, FitTimestamps) {
    const Values x = tabulate(500, [](double i) { return 1.7e9 + 60 * i; });
    const Values noise = uniform(500, 0);
    Values y = tabulate(
        500, [&](double i) { return 20 + 0.06 * i + 0.1 * noise[static_cast<std::size_t>(i)]; });
    std::fill_n(y.begin() + 100, 150, -999);
    const Fit found = fit({{x}, y}, on());
    EXPECT_NEAR(found.coefficients[1], 0.001, 2e-6);
    EXPECT_NEAR(found.predict(Values{1.7e9}), 20, 0.03);
    EXPECT_NEAR(found.scale, 0.1 / std::sqrt(3), 0.01);
    EXPECT_EQ(found.outliers.size(), 150U);
}

// One set of each of the driver's eight cases, whose medians the driver judges.
TEST_P(Methods, AutoFindsTheCurveHoweverTheDataAreMirroredShiftedOrScaled) {
    for (std::uint64_t row = 0; row < 8; ++row) {
        const Recipe recipe{static_cast<Scenario>(row % 4), row < 4 ? 0.49 : 0.3,
                            row < 4 ? 1 : 0.2};
        const DataSet set = makeDataSet(recipe, 11, row);
        const Options options = on({.degree = 5, .training = {.epsilon = recipe.epsilon}});
        const Fit plain = fit({{set.x}, set.y}, options);
        EXPECT_LT(curveError(set.curve, plain.coefficients), row < 4 ? 0.15 : 0.002) << row;

        const double factor = row % 2 == 0 ? 1e6 : 1e-6;
        Values x = set.x;
        Values y = set.y;
        for (std::size_t i = 0; i < x.size(); ++i) {
            x[i] = (x[i] + 1e6) * factor;
            y[i] = (1e6 - y[i]) * factor;
        }
        const Fit moved = fit({{x}, y}, options);
        for (std::size_t i = 0; i < x.size(); i += 50) {
            EXPECT_NEAR(1e6 - moved.predict({&x[i], 1}) / factor, plain.predict({&set.x[i], 1}),
                        0.2 * plain.scale)
                << row;
        }
    }
}

TEST_P(Methods, AutoLosesLittleToLeastSquaresOnCleanData) {
    std::vector<DataSet> sets(30);
    for (std::size_t m = 0; m < sets.size(); ++m) {
        sets[m] = makeDataSet({.epsilon = 0, .samples = m % 2 == 0 ? 1024U : 60U}, 3, m);
    }
    const std::vector<Fit> robust = GroupedSets(sets).fit(on());
    const std::vector<Fit> plain = GroupedSets(sets).fit(on({Method::Ols}));
    Values ratios(sets.size());
    std::size_t flagged = 0;
    for (std::size_t m = 0; m < sets.size(); ++m) {
        ratios[m] = curveError(sets[m].curve, robust[m].coefficients) /
                    curveError(sets[m].curve, plain[m].coefficients);
        flagged += robust[m].outliers.size();
    }
    std::ranges::sort(ratios);
    EXPECT_LT(ratios[ratios.size() / 2], 1.5);
    EXPECT_LT(flagged, 15 * 1084 / 50); // 1.2% of normal noise is beyond the cutoff.
}

TEST_P(Methods, AutoEscapesWhereDescentAloneStalls) {
    constexpr std::size_t count = 200;
    const Values noise = uniform(count, 1);
    for (const int trap : {0, 1, 2}) {
        Values x = uniform(count, 2);
        Values y(count);
        for (std::size_t i = 0; i < count; ++i) {
            y[i] = 1 + 8 * x[i] + 0.1 * noise[i];
            if (i < 80) { // A parallel line, a cloud far out in x, and wild x.
                y[i] = trap == 0 ? y[i] + 2 : noise[i];
                x[i] = trap == 0 ? x[i] : trap == 1 ? x[i] + 6 : 1e200 * x[i];
            }
        }
        const Fit found = fit({{x}, y}, on());
        expectNear(found.coefficients, {1, 8}, 0.05);
        EXPECT_EQ(found.outliers.size(), 80U) << trap;
    }
}

// A rare one, many, and two with wrong samples in each.
TEST_P(Methods, AutoDoesNotTakeACategoryForOutliers) {
    constexpr std::size_t count = 360;
    for (std::uint64_t trial = 0; trial < 9; ++trial) {
        const std::size_t levels = trial % 3 == 1 ? 12 : 2;
        std::vector<Values> columns(levels, Values(count));
        columns[0] = uniform(count, 2 * trial);
        Values y = uniform(count, 2 * trial + 1);
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t level = trial % 3 == 0 ? (i < 4 ? 1 : 0) : i % levels;
            columns[level][i] = level == 0 ? columns[0][i] : 1;
            y[i] += 2 * columns[0][i] + 30.0 * static_cast<double>(level) +
                    (trial % 3 == 2 && i < 36 ? 20 : 0);
        }
        Values expected = tabulate(levels + 1, [](double j) { return 30 * (j - 1); });
        expected[0] = 0;
        expected[1] = 2;
        expectNear(fit({{columns.begin(), columns.end()}, y}, on()).coefficients, expected, 1);
    }
}

TEST_P(Methods, AutoFitsRatingsAndAFarPointOnTheCurve) {
    Values x = tabulate(200, [](double i) { return i / 20; });
    const Fit ratings =
        fit({{x}, tabulate(200, [](double i) { return std::round(1 + i / 100); })}, on());
    EXPECT_NEAR(ratings.coefficients[1], 0.22, 0.02);
    EXPECT_EQ(ratings.outliers, Indices{});

    x.back() = 150;
    Values y = uniform(200, 6);
    std::ranges::transform(y, x, y.begin(),
                           [](double noise, double at) { return noise + std::pow(at / 3, 5); });
    EXPECT_EQ(fit({{x}, y}, on({.degree = 5})).outliers, Indices{});
}

TEST_P(Methods, TellRoundingFromInformation) {
    const Values x = uniform(200, 7);
    const Values microseconds = tabulate(200, [](double i) { return 1.7e15 + 100 * i; });
    Values y = uniform(200, 8);
    for (std::size_t i = 0; i < y.size(); ++i) {
        y[i] = 0.01 * y[i] + 2 * x[i] + (i < 30 ? 0.2 : 0);
    }
    EXPECT_EQ(fit({{x, microseconds}, y}, on()).outliers.size(), 30U);
    const Values lastBit =
        tabulate(200, [](double i) { return i < 90 ? 0.3 : std::nextafter(0.3, 1); });
    EXPECT_TRUE(throwsWith<InputError>([&] { fit({{x, lastBit}, y}, on()); }, "collinear"));
}

TEST_P(Methods, FitTheMostPredictorsAndMoreSamplesThanTheSearchSees) {
    for (const auto& [predictors, count] : {std::pair{63U, 400U}, {2U, 70'000U}}) {
        std::vector<Values> columns(predictors);
        Data data;
        Values expected(predictors + 1);
        Values y = uniform(count, 99);
        for (unsigned j = 0; j < predictors; ++j) {
            columns[j] = uniform(count, j);
            data.x.emplace_back(columns[j]);
            expected[j + 1] = j + 1.0;
            std::ranges::transform(y, columns[j], y.begin(),
                                   [&](double sum, double x) { return sum + (j + 1) * x; });
        }
        data.y = y;
        expectNear(fit(data, on({Method::Ols})).coefficients, expected, 0.25);
        std::fill_n(y.begin(), count / 10, 5000);
        const Fit found = fit(data, on());
        expectNear(found.coefficients, expected, 0.3);
        EXPECT_NEAR(static_cast<double>(found.outliers.size()), count / 10.0, count / 100.0);
    }
}

TEST_P(Methods, AutoSeesThroughLeverageInTenPredictors) {
    std::vector<Values> columns(10);
    Values y = uniform(500, 99);
    for (unsigned j = 0; j < columns.size(); ++j) {
        columns[j] = uniform(500, j);
        for (std::size_t i = 0; i < y.size(); ++i) {
            y[i] += 2 * columns[j][i];
            columns[j][i] += i < 150 ? 6 : 0;
        }
    }
    EXPECT_NEAR(
        static_cast<double>(fit({{columns.begin(), columns.end()}, y}, on()).outliers.size()), 150,
        3);
}

TEST_P(Methods, LtsMatchesATrialOfEverySubset) {
    constexpr unsigned count = 11;
    constexpr int keep = 7;
    for (std::uint64_t trial = 0; trial < 4; ++trial) {
        const Values x = uniform(count, 2 * trial);
        const Values y = uniform(count, 2 * trial + 1);
        std::pair<double, Indices> best{HUGE_VAL, {}};
        for (unsigned mask = 0; mask < 1U << count; ++mask) {
            Indices subset;
            double sx = 0, sy = 0, sxx = 0, sxy = 0, syy = 0;
            for (unsigned i = 0; i < count && std::popcount(mask) == keep; ++i) {
                if ((mask >> i & 1) != 0) {
                    subset.push_back(i);
                    sx += x[i], sy += y[i], sxx += x[i] * x[i], sxy += x[i] * y[i],
                        syy += y[i] * y[i];
                }
            }
            const double loss =
                syy - sy * sy / keep - std::pow(sxy - sx * sy / keep, 2) / (sxx - sx * sx / keep);
            best = !subset.empty() && loss < best.first ? std::pair{loss, subset} : best;
        }
        EXPECT_EQ(fit({{x}, y}, on({Method::Lts})).subset, best.second);
    }
}

TEST_P(Methods, TrimmedGdShufflesConvergesOrSaysThatItDidNot) {
    // Sorted, so that without the shuffle whole batches would be wrong.
    const Values x = tabulate(1000, [](double i) { return i / 500 - 1; });
    Values y = uniform(1000, 5);
    for (std::size_t i = 0; i < y.size(); ++i) {
        y[i] = 0.1 * y[i] + 2 - 3 * x[i] + (i >= 300 && i < 600 ? 40 : 0);
    }
    const auto trained = [&](const Training& training) {
        return fit({{x}, y}, on({Method::TrimmedGd, 1, training}));
    };
    const Fit found = trained({.epsilon = 0.35});
    expectNear(found.coefficients, {2, -3}, 0.03);
    EXPECT_NEAR(found.predict(Values{0.5}), 0.5, 0.03);
    EXPECT_EQ(found.outliers.size(), 300U);
    EXPECT_TRUE(found.converged);
    EXPECT_FALSE(trained({.steps = 20}).converged);
    // An even number of swings ends at the start.
    EXPECT_TRUE(throwsWith<InputError>(
        [] {
            fit({{Values{1000, 2000, 3000}}, Values(3)},
                on({Method::TrimmedGd, 1, {.epsilon = 0, .learningRate = 0.5}}));
        },
        "diverged"));
    for (const double rate : {50.0, 1e30}) {
        EXPECT_TRUE(throwsWith<InputError>(
            [&] { trained({.huberDelta = 1e30, .learningRate = rate, .steps = 200}); },
            "diverged"));
    }
    expectNear(fit({{x}, y}, on({.training = {.learningRate = 1e30, .steps = 200}})).coefficients,
               {2, -3}, 0.03);
}

TEST_P(Methods, SmallBadGroupsSayWhyAndEachOtherIsAsIfAlone) {
    const DataSet set = makeDataSet({.epsilon = 0.2, .samples = 40, .weightCount = 2}, 5, 0);
    Values x{1, 2, 4, 4, 4, 4, 1, 2, 3, NAN, 1e-300, 2e-300, 3e-300};
    Values y{1, 2, 1, 2, 3, 4, 1, HUGE_VAL, 3, 5, 1e300, 2e300, 3e300};
    std::vector<std::uint32_t> groups{0, 0, 1, 1, 1, 1, 2, 2, 2, 4, 5, 5, 5};
    const std::size_t first = x.size();
    x.insert(x.end(), set.x.begin(), set.x.end());
    y.insert(y.end(), set.y.begin(), set.y.end());
    groups.resize(x.size(), 4);
    for (const Method method : {Method::Auto, Method::TrimmedGd, Method::Huber, Method::Ols}) {
        const Options options = on({method, 1, {.steps = 100}});
        const std::vector<Fit> fits = fitGroups({{x}, y}, groups, 6, options);
        EXPECT_EQ(fits[0].status, Status::TooFewSamples);
        EXPECT_EQ(fits[1].status, Status::Collinear);
        EXPECT_EQ(fits[2].status, Status::Infinite);
        EXPECT_EQ(fits[3].status, Status::TooFewSamples);
        EXPECT_TRUE(fits[5].status == Status::OutOfRange || method == Method::TrimmedGd);
        EXPECT_TRUE(fits[1].coefficients.empty());
        Fit alone = fit({{set.x}, set.y}, options);
        for (std::uint64_t& index : alone.outliers) {
            index += first;
        }
        EXPECT_EQ(fits[4].coefficients, alone.coefficients);
        EXPECT_EQ(fits[4].outliers, alone.outliers);
        EXPECT_EQ(fits[4].n, 40U);
        EXPECT_EQ(fits[4].dropped, 1U);
    }
}

TEST(Calls, NameWhatIsWrongWithTheirArguments) {
    const Values x{1, 2, 3, 4};
    const auto refuses = [&](const Data& data, const Options& options, const char* text) {
        EXPECT_TRUE(throwsWith<InputError>([&] { fit(data, options); }, text)) << text;
    };
    refuses({{x}, x}, {.training = {.epsilon = 0.6}},
            "RobustGD::fit: epsilon is 0.6; it must be from 0 to 0.5");
    refuses({{x}, x}, {.training = {.epsilon = NAN}}, "epsilon");
    refuses({{x}, x}, {.training = {.zLimit = 0}}, "z-score");
    refuses({{x}, x}, {.training = {.huberDelta = -1}}, "delta");
    refuses({{x}, x}, {.training = {.learningRate = HUGE_VAL}}, "learning rate");
    refuses({{x}, x}, {.training = {.batch = 1025}}, "batch");
    refuses({{x}, x}, {.training = {.steps = 0}}, "steps");
    refuses({{x}, x}, {.degree = 21}, "degree");
    refuses({{x}, x}, {.degree = 3}, "too few");
    refuses({{x, x}, x}, {.degree = 2}, "one predictor");
    refuses({{x, x}, x}, {}, "collinear");
    refuses({{}, x}, {}, "predictors is 0");
    refuses({{std::span(x).first(3)}, x}, {}, "a predictor has 3");
    const std::vector<std::uint32_t> groups{0, 0, 2, 0};
    EXPECT_TRUE(throwsWith<InputError>([&] { fitGroups({{x}, x}, groups, 2); }, "groups[2] is 2"));
    EXPECT_TRUE(throwsWith<InputError>([&] { fitGroups({{x}, x}, {}, 2); }, "groups has 0"));
    EXPECT_TRUE(throwsWith<InputError>([&] { fit({{x}, x}).predict(x); }, "x has 4"));
    EXPECT_TRUE(throwsWith<InputError>([&] { Fit().predict(x); }, "no fit"));
    if (!GpuLab::hasGpu()) {
        EXPECT_THROW(fit({{x}, x}, {.device = Device::Gpu}), GpuLab::DeviceError);
    }
}

TEST(ScenarioVerdict, FailsLeastSquaresAndFitsThatAreMissingOrALittleOff) {
    std::vector<DataSet> sets(FitProblem::fewestModels);
    for (std::size_t m = 0; m < sets.size(); ++m) {
        sets[m] = makeDataSet({}, 1, m);
    }
    FitProblem problem(sets, 0.49);
    const std::vector<Fit> oracle = GroupedSets(sets, true).fit({Method::Ols});
    const auto passesAfter = [&](std::size_t count, double offset) {
        std::vector<Fit> fits = oracle;
        for (Fit& fit : std::span(fits).first(count)) {
            fit.coefficients[0] += offset * fit.scale;
        }
        return problem.judge(fits).passed();
    };
    EXPECT_TRUE(passesAfter(0, 0));
    EXPECT_FALSE(passesAfter(sets.size(), 0.2));
    EXPECT_FALSE(passesAfter(5, 2));
    EXPECT_FALSE(passesAfter(1, NAN));
    EXPECT_FALSE(problem.judge({}).passed());
    EXPECT_FALSE(problem.judge(GroupedSets(sets).fit({Method::Ols})).passed());
}

} // namespace
} // namespace RobustGD::Driver
