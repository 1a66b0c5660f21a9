// Tucker and the tensor train.
#include "tensor/leading.h"
#include "tensor_support.h"

namespace TensorKernels::Driver {
namespace {

class Compression : public GpuLab::Testing::DeviceTest {
protected:
    template <class T>
    auto tuckerOf(const Tensor<T>& x, const TuckerOptions& options) const {
        return tucker(x.values, x.shape, options, GetParam());
    }
    template <class T>
    auto trainOf(const Tensor<T>& x, const TrainOptions& options) const {
        return tensorTrain(x.values, x.shape, options, GetParam());
    }

    template <class T>
    void expectBothWithin(const Tensor<T>& x, const Shape& ranks, std::optional<double> tolerance,
                          double bound) const {
        EXPECT_TRUE(fitsWithin(tuckerOf(x, {ranks, tolerance}), x, bound));
        EXPECT_TRUE(fitsWithin(tuckerOf(x, {ranks, tolerance, 2}), x, bound));
        EXPECT_TRUE(fitsWithin(trainOf(x, {ranks, tolerance}), x, bound));
    }
};
GPULAB_ON_BOTH_DEVICES(Compression);

Shape ranksOf(const TrainModel<double>& model) {
    Shape ranks;
    for (const Tensor<double>& core : model.cores) {
        ranks.push_back(core.shape.back());
    }
    return ranks;
}

TEST_P(Compression, ADiagonalTensorLosesItsSmallestEntry) {
    Tensor x = constant({3, 3, 3}, 0);
    x.values[0] = 3;
    x.values[13] = -12;
    x.values[26] = 4;
    const auto found = tuckerOf(x, {{2}});
    EXPECT_NEAR(found.error, 3.0 / 13, 1e-14);
    EXPECT_TRUE(areNear(found.model.core.values, {-12, 0, 0, 0, 0, 0, 0, 4}));
    EXPECT_TRUE(areNear(found.model.factors[2].values, {0, 0, 1, 0, 0, 1}));
    const auto train = trainOf(x, {{2}});
    EXPECT_NEAR(train.error, 3.0 / 13, 1e-14);
    x.values[0] = 0;
    EXPECT_TRUE(areNear(rebuild(found.model).values, x.values));
    EXPECT_TRUE(areNear(rebuild(train.model).values, x.values));
}

TEST_P(Compression, ATolerancePicksThePlantedRanks) {
    const Shape shape{12, 9, 10, 11};
    for (const double tolerance : {1e-3, 1e-12}) {
        EXPECT_EQ(
            tuckerOf(rebuild(randomTucker<double>(shape, 3, 1)), {{}, tolerance}).model.core.shape,
            Shape(4, 3));
        EXPECT_EQ(
            ranksOf(trainOf(rebuild(randomTrain<double>(shape, 4, 1)), {{}, tolerance}).model),
            (Shape{4, 4, 4, 1}));
    }
}

TEST_P(Compression, EveryToleranceIsMetWithLittleToSpare) {
    for (const Shape& shape : {Shape{20, 25, 18}, {300, 4, 6}, {4, 300, 6}}) {
        const Tensor x = hilbertTensor<double>(shape);
        for (const double tolerance : {0.1, 1e-4, 1e-6, 1e-7, 1e-9, 1e-12}) {
            expectBothWithin(x, {}, tolerance, tolerance);
            // A short mode soon has its full rank, and then no error.
            EXPECT_TRUE(shape[2] == 6 || tuckerOf(x, {{}, tolerance}).error > tolerance / 100);
        }
        for (const double tolerance : {0.1, 1e-3, 1e-5}) {
            expectBothWithin(hilbertTensor<float>(shape), {}, tolerance, tolerance);
        }
    }
}

TEST_P(Compression, RanksBeyondWhatAGramMatrixResolvesAreAccurate) {
    expectBothWithin(hilbertTensor<double>({20, 25, 18}), {13}, {}, 1e-13);
    expectBothWithin(hilbertTensor<float>({20, 25, 18}), {8}, {}, 3e-6);
    CpModel<double> graded = randomCp<double>({20, 25, 18}, 3, 1);
    graded.weights = {1, 0.5, 1e-5};
    expectBothWithin(rebuild(graded), {3}, {}, 1e-14);
}

TEST_P(Compression, AwkwardShapes) {
    for (const Shape& shape : awkwardShapes()) {
        expectBothWithin(rebuild(randomCp<double>(shape, 2, 1)), {2}, {}, 1e-12);
        expectBothWithin(rebuild(randomCp<double>(shape, 2, 1)), {4}, {}, 1e-12);
        expectBothWithin(randomTensor<double>(shape, 1, 0), {1000}, {}, 1e-13);
    }
}

TEST_P(Compression, ConstantsAndExtremeScales) {
    for (const double value : {0.0, -2.5, 1e-305, 1e300}) {
        const Tensor x = constant({70, 9, 8}, value);
        expectBothWithin(x, {3}, {}, 1e-13);
        EXPECT_EQ(tuckerOf(x, {{}, 1e-12}).model.core.shape, Shape(3, 1)) << value;
        EXPECT_EQ(ranksOf(trainOf(x, {{}, 1e-6}).model), Shape(3, 1)) << value;
    }
    for (const float scale : {1e-33F, 1e-8F, 1e8F, 1e35F}) {
        expectBothWithin(times(hilbertTensor<float>({9, 8, 7}), scale), {}, 1e-4, 1e-4);
    }
}

TEST_P(Compression, RanksAreLoweredAndCanLimitATolerance) {
    const Tensor x = randomTensor<double>({10, 4, 6}, 1, 0);
    EXPECT_EQ(tuckerOf(x, {{9, 2, 3}}).model.core.shape, (Shape{6, 2, 3}));
    EXPECT_EQ(tuckerOf(x, {{5}, 1e-9}).model.core.shape, (Shape{5, 4, 5}));
    EXPECT_EQ(ranksOf(trainOf(x, {{1, 9}}).model), (Shape{1, 4, 1}));
}

TEST_P(Compression, LimitsThatCanMeetAToleranceDo) {
    const Tensor x = randomTensor<double>({15, 15, 15}, 1, 0);
    const double ofTucker = 1.1 * tuckerOf(x, {{15, 15, 10}}).error;
    EXPECT_TRUE(fitsWithin(tuckerOf(x, {{15, 15, 10}, ofTucker}), x, ofTucker));
    const double ofTrain = 1.1 * trainOf(x, {{15, 10}}).error;
    EXPECT_TRUE(fitsWithin(trainOf(x, {{15, 10}, ofTrain}), x, ofTrain));
}

TEST_P(Compression, HooiSeesSlightGainsInFloats) {
    const Tensor x = withNoise(rebuild(randomCp<float>({15, 15, 15}, 2, 1)), 1e-3, 1);
    EXPECT_GT(tuckerOf(x, {{6}, {}, 100}).iterations, 5U);
    EXPECT_TRUE(tuckerOf(x, {{15}, {}, 1}).converged);
}

TEST_P(Compression, HooiImprovesTheFitUntilItConverges) {
    const Tensor x = randomTensor<double>({9, 10, 11}, 1, 0);
    const auto once = tuckerOf(x, {{3}, {}, 1});
    EXPECT_TRUE(fitsWithin(once, x, tuckerOf(x, {{3}}).error - 1e-3));
    EXPECT_FALSE(once.converged);
    const auto last = tuckerOf(x, {{3}, {}, 500, 1e-5});
    EXPECT_TRUE(fitsWithin(last, x, once.error - 1e-4));
    EXPECT_TRUE(last.converged && last.iterations < 500);
}

// Enough fibres that each route takes them in pieces on the CPU, and the Gram route on the GPU.
TEST_P(Compression, TheRoutesAgreeOnManyFibres) {
    const detail::Place place{GetParam() == Device::Gpu};
    const Tensor x = rebuild(randomTucker<double>({300, 10, 401}, 4, 1));
    detail::Workspace<double> placed(x.values, place);
    const auto vectorsBy = [&](detail::Route route) {
        return detail::leadingVectors<double>(placed.data(), {300, 10, 401}, {3, 0, {}, route},
                                              place);
    };
    const auto gram = vectorsBy(detail::Route::Gram);
    const auto qr = vectorsBy(detail::Route::Qr);
    EXPECT_TRUE(areNear(gram.vectors.values, qr.vectors.values, 1e-12));
    EXPECT_NEAR(gram.dropped / qr.dropped, 1, 1e-10);
}

TEST_P(Compression, TuckerFillsInMissingEntries) {
    const Tensor whole = rebuild(randomCp<double>({12, 14, 13}, 3, 1));
    const auto found = tuckerOf(withGaps(whole, 0.4, 1), {.ranks = {3}, .stop = 1e-12});
    EXPECT_TRUE(found.converged);
    EXPECT_TRUE(areNear(rebuild(found.model).values, whole.values, 1e-8));
}

// A sine has rank 2 across every binary digit of its argument.
TEST_P(Compression, AQuantisedSineIsATrainOfRankTwo) {
    Tensor<double> x{Shape(14, 2), Doubles(std::size_t{1} << 14)};
    x.shape.resize(32, 1);
    for (std::size_t i = 0; i < x.values.size(); ++i) {
        x.values[i] = std::sin(0.3 + 0.01 * static_cast<double>(i));
    }
    const auto found = trainOf(x, {.tolerance = 1e-10});
    EXPECT_EQ(found.model.cores.at(6).shape, (Shape{2, 2, 2}));
    EXPECT_TRUE(areNear(rebuild(found.model).values, x.values, 1e-9));
    x.shape.push_back(1);
    EXPECT_TRUE(throwsWith<InputError>([&] { trainOf(x, {{1}}); }, "3 to 32 axes"));
}

TEST_P(Compression, BadInputIsNamed) {
    Tensor x = constant({2, 3, 4}, 1);
    EXPECT_TRUE(throwsWith<InputError>([&] { tuckerOf(x, {}); }, "ranks or a tolerance"));
    EXPECT_TRUE(throwsWith<InputError>([&] { tuckerOf(x, {{1, 2}}); }, "1 rank or 3"));
    EXPECT_TRUE(throwsWith<InputError>([&] { trainOf(x, {{1, 2, 3}}); }, "1 rank or 2"));
    EXPECT_TRUE(throwsWith<InputError>([&] { trainOf(x, {{1, 0}}); }, "at least 1"));
    EXPECT_TRUE(throwsWith<InputError>([&] { trainOf(x, {{}, notANumber}); }, "relative error"));
    x.values[5] = notANumber;
    EXPECT_TRUE(throwsWith<InputError>([&] { tuckerOf(x, {.tolerance = 0.1}); }, "need ranks"));
    EXPECT_TRUE(throwsWith<InputError>([&] { trainOf(x, {{1}}); }, "X[0, 1, 1] is NaN"));
}

TEST(Rebuild, AModelThatDoesNotHangTogetherIsRefused) {
    const auto refuses = [](auto model, auto spoil, const char* cause) {
        spoil(model);
        return throwsWith<InputError>([&] { rebuild(model); }, cause);
    };
    const Shape shape{3, 4, 5};
    const auto ofCp = randomCp<double>(shape, 2, 1);
    EXPECT_TRUE(refuses(ofCp, [](auto& model) { model.weights.pop_back(); }, "for each weight"));
    EXPECT_TRUE(refuses(ofCp, [](auto& model) { model.factors.clear(); }, "3 to 8 axes"));
    const auto ofTucker = randomTucker<double>(shape, 2, 1);
    EXPECT_TRUE(
        refuses(ofTucker, [](auto& model) { model.factors[1].values.pop_back(); }, "has 7"));
    EXPECT_TRUE(
        refuses(ofTucker, [](auto& model) { model.core.shape = {1, 4, 2}; }, "as many columns"));
    const auto ofTrain = randomTrain<double>({3, 4, 5, 6}, 2, 1);
    EXPECT_TRUE(refuses(ofTrain, [](auto& model) { model.cores.pop_back(); }, "end with 1"));
}

TEST(Verdicts, ASpoiledModelOrAFalseErrorIsSeen) {
    const OwnedProblem problem = tuckerLadders().front().makeProblem(24, 1);
    auto& found = dynamic_cast<ModelProblem<double, TuckerModel<double>>&>(*problem).found();
    const auto verdictAfter = [&](auto spoil) {
        EXPECT_EQ(verdictOfRung(*problem, 1, Processor::Cpu).detail, "");
        spoil(found.value());
        return problem->check(Processor::Cpu).detail;
    };
    EXPECT_TRUE(
        holds(verdictAfter([](auto& it) { it.model.core.values[0] *= 1.1; }), "entries show"));
    EXPECT_TRUE(holds(verdictAfter([](auto& it) { it.error /= 2; }), "entries show"));
    EXPECT_TRUE(holds(verdictAfter([](auto& it) { it.error = notANumber; }), "may be"));
    EXPECT_TRUE(holds(verdictAfter([](auto& it) { it.model.factors[1].values[3] += 1e-9; }),
                      "orthonormal"));
    problem->prepare(Processor::Cpu);
    EXPECT_FALSE(problem->check(Processor::Cpu).passed());
}

TEST(Verdicts, TooFewOrTooManySweepsAreSeen) {
    const OwnedProblem problem = sweepProblem<double>({20, 20, 20}, 4, 1);
    EXPECT_TRUE(verdictOfRung(*problem, 1, Processor::Cpu).passed());
    problem->run(1, 0);
    EXPECT_TRUE(holds(problem->check(Processor::Cpu).detail, "from the right one"));
    problem->prepare(Processor::Cpu);
    EXPECT_FALSE(problem->check(Processor::Cpu).passed());
}

} // namespace
} // namespace TensorKernels::Driver
