#include <thread>

#include "driver/direct_transform.h"
#include "support.h"

namespace TensorKernels::Driver {
namespace {

class Fft : public GpuLab::Testing::DeviceTest {};
GPULAB_ON_BOTH_DEVICES(Fft);

testing::AssertionResult transformsEveryWay(const GpuLab::Harness::Ladder& ladder,
                                            detail::FftSpec spec, Device device) {
    for (int way = 0; way < 4; ++way) {
        spec.isReal = way % 2 == 1;
        spec.isInverse = way >= 2;
        for (const OwnedProblem& problem :
             {fftProblem<float>(spec, way), fftProblem<double>(spec, way)}) {
            if (auto result = allRungsPass(ladder, *problem, device); !result) {
                return result << " (" << problem->preview() << ", way " << way << ")";
            }
        }
    }
    return testing::AssertionSuccess();
}

TEST(DirectTransform, KnownAnswer) {
    const Doubles signal{1, 2, 3, 4, 0, 0, 0, 1};
    Pairs found;
    for (const Bin& bin : directBins({{1, 2, 4}, 1, true}, signal.data(), 0)) {
        found.push_back(bin.value);
    }
    EXPECT_TRUE(areNear(found, {11, {-2, 3}, -3, 9, {-2, 1}, -1}));
}

TEST_P(Fft, KnownAnswersInNumPysConvention) {
    Pairs spectrum(4);
    EXPECT_EQ(fft(Pairs{1, 2, 3, 4}, {{4}}, spectrum, GetParam()), GetParam());
    EXPECT_TRUE(areNear(spectrum, {10, {-2, 2}, -2, {-2, -2}}));
    spectrum.pop_back();
    Doubles signal(4);
    inverseFft(spectrum, {{4}}, signal, GetParam());
    EXPECT_TRUE(areNear(signal, {1, 2, 3, 4}));
}

TEST_P(Fft, TheInverseRealTransformDropsWhatNoRealSignalHas) {
    Doubles signal(4);
    inverseFft(Pairs{{10, 5}, {-2, 2}, {-2, 7}}, {{4}}, signal, GetParam());
    EXPECT_TRUE(areNear(signal, {1, 2, 3, 4}));
    inverseFft(Pairs{{10, 5}, {-2, 1}, {-4, 3}, {0, 9}}, {{2, 2}}, signal, GetParam());
    EXPECT_TRUE(areNear(signal, {1, 2, 3, 4}));
}

TEST_P(Fft, EveryRungTakesAnyShape) {
    for (const detail::FftSpec& spec : {detail::FftSpec{{1, 1, 1}, 3},
                                        {{1, 1, 2}},
                                        {{1, 1, 2048}, 3},
                                        {{1, 1, 1 << 16}},
                                        {{1, 1024, 4}},
                                        {{4, 1, 8}, 5},
                                        {{16, 8, 1}},
                                        {{1, 1, 1009}, 2},
                                        {{5, 7, 6}, 3},
                                        {{37, 41, 30}, 2},
                                        {{1, 300, 1}, 151}}) {
        EXPECT_TRUE(transformsEveryWay(fftLadders()[0], spec, GetParam()));
    }
}

TEST_P(Fft, ExtremeEntriesKeepTheirDigits) {
    for (const double scale : {1e150, 1e-150}) {
        Pairs spectrum(3);
        fft(Doubles{scale, 2 * scale, 3 * scale, 4 * scale}, {{4}}, spectrum, GetParam());
        EXPECT_TRUE(
            areNear(spectrum, {10 * scale, {-2 * scale, 2 * scale}, -2 * scale}, 1e-14 * scale));
    }
}

TEST_P(Fft, ThreadsShareAndEvictPlans) {
    std::vector<std::jthread> threads(3);
    for (std::jthread& thread : threads) {
        thread = std::jthread([device = GetParam()] {
            for (std::size_t length = 1; length <= 20; ++length) {
                Pairs spectrum(length);
                fft(Pairs(length, 1), {{length}}, spectrum, device);
                EXPECT_NEAR(spectrum[0].real(), static_cast<double>(length), 1e-12);
            }
        });
    }
}

TEST_P(Fft, BadInputIsNamed) {
    Doubles signal(8);
    Pairs spectrum(6);
    const auto transform = [&](const FftShape& shape) {
        return [&, shape] { fft(signal, shape, spectrum, GetParam()); };
    };
    EXPECT_TRUE(throwsWith<InputError>(transform({{8}}), "spectrum must be 5, and has 6"));
    EXPECT_TRUE(throwsWith<InputError>(transform({{1, 2, 2, 2}}), "1 to 3 axes"));
    EXPECT_TRUE(throwsWith<InputError>(transform({{0, 8}}), "no length may be 0"));
    signal[6] = -HUGE_VAL;
    EXPECT_TRUE(throwsWith<InputError>(transform({{4}, 2}), "signal[1, 2] is infinite"));
    spectrum[0] = {0, notANumber};
    spectrum.resize(1);
    EXPECT_TRUE(throwsWith<InputError>(
        [&] { inverseFft(spectrum, {{1}}, std::span(signal).first(1), GetParam()); },
        "spectrum[0] is NaN"));
}

class FftKernels : public GpuLab::Testing::GpuTest {};

TEST_F(FftKernels, LinesOfEveryLengthUpToThreePasses) {
    const auto ladder = only(fftLadders()[0], {"Stockham"});
    for (std::size_t length = 1; length <= 1 << 15; length *= 2) {
        EXPECT_TRUE(transformsEveryWay(ladder, {{1, 1, length}, 3}, Device::Gpu));
        EXPECT_TRUE(transformsEveryWay(ladder, {{1, length, 4}}, Device::Gpu));
    }
    EXPECT_TRUE(allRungsPass(ladder, *fftProblem<double>({{1, 1, 1 << 23}}, 1), Device::Gpu));
}

TEST_F(FftKernels, SmallTransforms) {
    for (const detail::FftSpec& spec :
         {detail::FftSpec{{2, 4, 32}, 3}, {{1, 128, 4}}, {{1, 1, 1024}, 3}, {{1, 1, 1 << 14}}}) {
        EXPECT_TRUE(transformsEveryWay(only(fftLadders()[0], {"Stockham"}), spec, Device::Gpu));
    }
}

TEST_F(FftKernels, SmallArraysNeedOnlyTheAlignmentOfOneValue) {
    const detail::FftSpec spec{{1, 2, 128}};
    const auto signal = randomValues<double>(1 + spec.signalSize(), 1);
    GpuLab::DeviceBuffer<double> from(signal.size());
    GpuLab::DeviceBuffer<double> to(signal.size());
    GpuLab::upload(signal, from);
    GPULAB_ON_GPU(detail::planStockham<double>(spec)->run(from.data() + 1, to.data() + 1, nullptr));
    Doubles expected(spec.spectrumSize());
    detail::planGatheredLines<double>(spec)->run(signal.data() + 1, expected.data(), nullptr);
    EXPECT_TRUE(areNear(detail::fetch(to.data() + 1, expected.size(), {true}), expected));
}

} // namespace
} // namespace TensorKernels::Driver
