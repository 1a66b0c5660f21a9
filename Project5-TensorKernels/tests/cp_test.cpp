#include <gpulab/detail/scratch.h>

#include "tensor_support.h"

namespace TensorKernels::Driver {
namespace {

class Cp : public GpuLab::Testing::DeviceTest {
protected:
    template <class T>
    Decomposition<CpModel<T>> fit(const Tensor<T>& x, const CpOptions& options) const {
        auto found = cp(x.values, x.shape, options, GetParam());
        EXPECT_EQ(found.device, GetParam());
        return found;
    }
};
GPULAB_ON_BOTH_DEVICES(Cp);

// Of a planted component with the one that is most like it: the product of their cosines.
double worstMatch(const CpModel<double>& planted, const CpModel<double>& found) {
    const std::size_t rank = planted.weights.size();
    double worst = 1;
    for (std::size_t p = 0; p < rank; ++p) {
        double best = 0;
        for (std::size_t q = 0; q < rank; ++q) {
            double match = 1;
            for (std::size_t mode = 0; mode < planted.factors.size(); ++mode) {
                const Doubles& values = planted.factors[mode].values;
                double inner = 0;
                double length = 0;
                for (std::size_t row = 0; row < values.size(); row += rank) {
                    inner += values[row + p] * found.factors[mode].values[row + q];
                    length = std::hypot(length, values[row + p]);
                }
                match *= inner / length;
            }
            best = std::max(best, match);
        }
        worst = std::min(worst, best);
    }
    return worst;
}

TEST_P(Cp, AKnownProduct) {
    // (3, -4) times (1, 0) times (0, -2).
    const auto found = fit<double>({{2, 2, 2}, {0, -6, 0, 0, 0, 8, 0, 0}}, {1});
    EXPECT_TRUE(areNear(found.model.weights, {10}));
    EXPECT_TRUE(areNear(found.model.factors[0].values, {-0.6, 0.8}));
    EXPECT_TRUE(areNear(found.model.factors[1].values, {1, 0}));
    EXPECT_TRUE(areNear(found.model.factors[2].values, {0, 1}));
    EXPECT_TRUE(areNear(rebuild(found.model).values, {0, -6, 0, 0, 0, 8, 0, 0}));
    EXPECT_TRUE(found.converged);
}

TEST_P(Cp, SmallSweepsAreTheTextbooks) {
    const auto ladder = cpLadders().front();
    EXPECT_TRUE(allRungsPass(ladder, *sweepProblem<double>({35, 37, 9}, 3, 1), GetParam()));
    EXPECT_TRUE(allRungsPass(ladder, *sweepProblem<float>({5, 40, 3, 6}, 2, 2), GetParam()));
    EXPECT_TRUE(allRungsPass(ladder, *sweepProblem<double>({20, 19, 21}, 35, 3), GetParam()));
    EXPECT_TRUE(allRungsPass(ladder, *sweepProblem<double>({30, 29, 31}, 65, 3), GetParam()));
    EXPECT_TRUE(allRungsPass(ladder, *sweepProblem<float>({37, 35, 33}, 4, 4), GetParam()));
}

TEST_P(Cp, SmallFitWithGaps) {
    const Tensor x = withGaps(randomTensor<double>({9, 7, 20}, 1, 0), 0.2, 1);
    EXPECT_TRUE(fitsWithin(fit(x, {.rank = 3, .iterations = 2, .startsFromSvd = false}), x, 0.99));
}

TEST_P(Cp, SmallNonNegativeFactorsComeBack) {
    CpModel<double> planted = randomCp<double>({15, 20, 12}, 3, 4);
    for (Tensor<double>& factor : planted.factors) {
        std::ranges::replace_if(factor.values, [](double entry) { return entry < 0; }, 0);
    }
    for (const double share : {0.0, 0.2}) {
        const auto found =
            fit(withGaps(rebuild(planted), share, 1), {.rank = 3, .nonNegative = true});
        EXPECT_LT(found.error, 1e-6);
        EXPECT_GT(worstMatch(planted, found.model), 1 - 1e-6);
    }
}

TEST_P(Cp, NonNegativeLeavesOutWhatIsNegative) {
    const Tensor<float> x{{2, 2, 2}, {3, 0, 0, 0, 0, 0, 0, -4}};
    const auto found = fit(x, {.rank = 2, .nonNegative = true});
    EXPECT_NEAR(found.error, 0.8, 1e-6);
    for (const Tensor<float>& factor : found.model.factors) {
        EXPECT_GE(std::ranges::min(factor.values), 0);
    }
    EXPECT_NEAR(fit<double>({{1, 2, 1}, {-1, -2}}, {.rank = 1, .nonNegative = true}).error, 1,
                1e-12);
}

TEST(CoreConsistency, CountsWhatIsOffTheCoresDiagonal) {
    const Tensor<double> identity{{2, 2}, {1, 0, 0, 1}};
    const CpModel<double> model{{8, 8}, {identity, identity, identity}};
    // The core is the tensor over 8, so this is 100 (1 - 0.5^2 / 2).
    EXPECT_NEAR(coreConsistency(Doubles{8, 4, 0, 0, 0, 0, 0, notANumber}, {2, 2, 2}, model), 87.5,
                1e-12);
    const CpModel<double> planted = randomCp<double>({5, 6, 4, 7}, 3, 1);
    EXPECT_NEAR(coreConsistency(rebuild(planted).values, {5, 6, 4, 7}, planted), 100, 1e-9);
}

TEST_P(Cp, SweepsOfManyShapesAndRanks) {
    const auto ladder = cpLadders().front();
    for (const auto& [shape, rank] : {std::pair<Shape, std::size_t>{{90, 80, 85}, 70},
                                      {{6, 5000, 7}, 3},
                                      {{3000, 12, 14}, 32},
                                      {{12, 11, 10, 13}, 17},
                                      {{4, 5, 3, 4, 3, 4, 5, 3}, 2}}) {
        EXPECT_TRUE(allRungsPass(ladder, *sweepProblem<double>(shape, rank, 1), GetParam()))
            << rank;
    }
}

TEST_P(Cp, PlantedFactorsComeBackWithGapsToo) {
    for (const Shape& shape : {Shape{20, 15, 25}, {8, 12, 7, 9}}) {
        const CpModel<double> planted = randomCp<double>(shape, 3, shape.size());
        const Tensor whole = rebuild(planted);
        for (const double share : {0.0, 0.3}) {
            const auto found = fit(withGaps(whole, share, 1), {.rank = 3, .stop = 1e-12});
            EXPECT_TRUE(found.converged);
            EXPECT_GT(worstMatch(planted, found.model), 1 - 1e-12);
            EXPECT_TRUE(areNear(rebuild(found.model).values, whole.values, 1e-9));
        }
    }
}

TEST_P(Cp, WeakComponentsAreFoundAmongGaps) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        CpModel<double> planted = randomCp<double>({20, 25, 30}, 5, seed);
        planted.weights = {1, 0.4, 0.16, 0.06, 0.02};
        const auto found = fit(withGaps(rebuild(planted), 0.3, seed), {5});
        EXPECT_GT(worstMatch(planted, found.model), 1 - 1e-9) << seed;
    }
}

TEST_P(Cp, AFineStopFindsAVeryWeakComponent) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        CpModel<double> planted = randomCp<double>({20, 25, 30}, 3, seed);
        planted.weights = {1, 1e-3, 1e-7};
        EXPECT_LT(fit(rebuild(planted), {.rank = 3, .stop = 1e-15}).error, 1e-12) << seed;
    }
}

// From a random start, most of these end with a component missed.
TEST_P(Cp, TheSvdStartFindsManyComponentsAtOnce) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        const CpModel<double> planted = randomCp<double>({40, 45, 50}, 16, seed);
        const auto found = fit(withNoise(rebuild(planted), 0.01, seed), {16});
        EXPECT_GT(worstMatch(planted, found.model), 0.9999) << seed;
        EXPECT_LT(found.iterations, 10U);
    }
}

TEST_P(Cp, AwkwardShapesAndRanksAboveTheTrueOne) {
    for (const Shape& shape : awkwardShapes()) {
        const Tensor x = rebuild(randomCp<double>(shape, 2, 1));
        EXPECT_TRUE(fitsWithin(fit(x, {.rank = 2, .starts = 2}), x, 1e-6));
        EXPECT_TRUE(fitsWithin(fit(x, {.rank = 5, .iterations = 100}), x, 1e-3));
    }
}

TEST_P(Cp, ConstantZeroAndDiagonalTensors) {
    for (const std::size_t rank : {1, 3, 9}) {
        for (const double value : {0.0, -2.5}) {
            const Tensor x = constant({4, 5, 6}, value);
            const auto found = fit(x, {rank});
            EXPECT_TRUE(fitsWithin(found, x, 1e-9));
            EXPECT_TRUE(found.converged);
        }
    }
    Tensor diagonal = constant({4, 4, 4}, 0);
    for (std::size_t i = 0; i < 4; ++i) {
        diagonal.values[21 * i] = 1;
    }
    EXPECT_TRUE(fitsWithin(fit(diagonal, {4}), diagonal, 1e-9));
}

TEST_P(Cp, FloatsAndExtremeScales) {
    const Tensor floats = rebuild(randomCp<float>({10, 12, 14}, 3, 1));
    for (const float scale : {1e-35F, 1e-8F, 1.0F, 1e8F, 1e35F}) {
        const auto found = fit(times(floats, scale), {3});
        EXPECT_TRUE(fitsWithin(found, times(floats, scale), 1e-6)) << scale;
        EXPECT_TRUE(found.converged);
    }
    for (const double scale : {1e-300, 1e300}) {
        const Tensor x =
            withGaps(times(rebuild(randomCp<double>({10, 12, 14}, 3, 1)), scale), 0.1, 1);
        EXPECT_TRUE(fitsWithin(fit(x, {3}), x, 1e-7)) << scale;
    }
    EXPECT_TRUE(throwsWith<InputError>([&] { fit(constant({3, 3, 3}, 1e308), {1}); }, "overflows"));
}

TEST_P(Cp, TheBestStartIsKeptAndTheSeedFixesTheBits) {
    const Tensor x = randomTensor<double>({6, 7, 8}, 1, 0);
    Doubles errors(5);
    CpOptions options{.rank = 4, .iterations = 10, .starts = 5, .startsFromSvd = false};
    options.onProgress = [&](const Progress& now) { errors[now.start] = now.error; };
    const auto found = fit(x, options);
    EXPECT_NEAR(found.error, std::ranges::min(errors), 1e-12);
    EXPECT_GT(std::ranges::max(errors), found.error + 1e-4);
    EXPECT_EQ(found.iterations, 10U);
    EXPECT_FALSE(found.converged);
    EXPECT_EQ(fit(x, options).model.factors[1].values, found.model.factors[1].values);
    ++options.seed;
    EXPECT_NE(fit(x, options).error, found.error);
}

TEST_P(Cp, BadInputIsNamed) {
    const auto refuses = [&](const Tensor<double>& x, const CpOptions& options, const char* cause) {
        return throwsWith<InputError>([&] { fit(x, options); }, cause);
    };
    Tensor x = constant({2, 3, 4}, notANumber);
    EXPECT_TRUE(refuses(x, {1}, "every entry is missing"));
    x.values[17] = -HUGE_VAL;
    EXPECT_TRUE(refuses(x, {1}, "X[1, 1, 1] is infinite"));
    EXPECT_TRUE(refuses(x, {0}, "from 1 to 1024"));
    EXPECT_TRUE(refuses(x, {1, 0}, "one iteration"));
    EXPECT_TRUE(refuses(x, {1, 1, notANumber}, "to stop at"));
    EXPECT_TRUE(refuses({{2, 3, 5}, x.values}, {1}, "has 24 elements"));
    EXPECT_TRUE(refuses(constant({2, 3}, 1), {1}, "3 to 8 axes"));
    EXPECT_TRUE(refuses(constant(Shape(9, 1), 1), {1}, "3 to 8 axes"));
    EXPECT_TRUE(refuses(constant({2, 0, 3}, 1), {1}, "no entries"));
}

class CpOnGpu : public GpuLab::Testing::GpuTest {};

TEST_F(CpOnGpu, AResidentTensorNeedsUnderAQuarterMore) {
    const Tensor x = rebuild(randomCp<double>({256, 256, 256}, 8, 1));
    const GpuLab::OwnedStream stream = GpuLab::makeStream();
    const auto resident = GpuLab::toGpu(x.values, stream.get());
    GpuLab::detail::takeScratchPeak();
    EXPECT_LT(cp(resident, x.shape, {8}, stream.get()).error, 1e-7);
    EXPECT_LT(GpuLab::detail::takeScratchPeak(), x.values.size() * sizeof(double) / 4);
}

} // namespace
} // namespace TensorKernels::Driver
