#include <cmath>

#include <gpulab/testing/walk.h>

#include "driver/ladders.h"
#include "points.h"

namespace LinReg::Driver {
namespace {

using GpuLab::Harness::Processor;

// Exact fractions: x = 0..3 and y = 1, 3, 2, 6 give slope 7/5, intercept 9/10 and rss 21/5.
TEST(Reference, MatchesAFitWorkedByHand) {
    const Fit fit = referenceFit(Doubles{0, 1, 2, 3}, Doubles{1, 3, 2, 6}).fit;
    EXPECT_EQ(fit.slope, 1.4);
    EXPECT_EQ(fit.intercept, 0.9);
    EXPECT_DOUBLE_EQ(fit.r2, 0.7);
    EXPECT_DOUBLE_EQ(fit.residualSd, std::sqrt(2.1));
    EXPECT_DOUBLE_EQ(fit.slopeStderr, std::sqrt(0.42));
    EXPECT_DOUBLE_EQ(fit.interceptStderr, std::sqrt(1.47));
}

TEST(Reference, KeepsDigitsThatADoubleLoses) {
    const Fit fit =
        referenceFit(Doubles{1e15, 1e15 + 1, 1e15 + 2, 1e15 + 3}, Doubles{1, 3, 2, 6}).fit;
    EXPECT_EQ(fit.slope, 1.4);
    EXPECT_EQ(fit.intercept, -1399999999999999.1);
}

TEST(Reference, FailsAFitThatIsSlightlyOffInAnyFigure) {
    const Cloud cloud(1000);
    const ReferenceFit right = referenceFit(cloud.x, cloud.y);
    EXPECT_TRUE(right.judge(right.fit).passed());
    for (double Fit::* figure : {&Fit::slope, &Fit::intercept, &Fit::slopeStderr,
                                 &Fit::interceptStderr, &Fit::residualSd, &Fit::r2}) {
        for (const double factor : {1 + 1e-10, double{NAN}}) {
            Fit wrong = right.fit;
            wrong.*figure *= factor;
            EXPECT_FALSE(right.judge(wrong).passed());
        }
    }
}

TEST(Ladder, ARungThatWritesNothingOrSkipsAPointFails) {
    const std::vector<Rung> rungs{{{"idle"}, [](const detail::Job&) {}},
                                  {{"short"}, [](const detail::Job& job) {
                                       detail::cpuFit({job.x, job.y, job.size - 1, job.fit});
                                       job.fit->n = job.size;
                                   }}};
    LineProblem problem(rungs, examplePoints(100'000, 1), {});
    for (std::size_t rung = 0; rung < rungs.size(); ++rung) {
        problem.prepare(Processor::Cpu);
        problem.run(rung, 256);
        EXPECT_FALSE(problem.check(Processor::Cpu).passed());
    }
}

class Rungs : public GpuLab::Testing::DeviceTest {
protected:
    static void expectAllPass(GpuLab::HostBuffer<double> points, std::size_t offset,
                              unsigned blockSize) {
        const Processor processor =
            GetParam() == GpuLab::Device::Gpu ? Processor::Gpu : Processor::Cpu;
        const std::size_t size = points.size() / 2;
        LineProblem problem(fitRungs(), std::move(points), {.offset = offset});
        for (std::size_t rung = 0; rung < fitRungs().size(); ++rung) {
            const GpuLab::Harness::RungInfo& info = fitRungs()[rung].info;
            if (info.processor == processor && info.isOrdinary()) {
                problem.prepare(processor);
                problem.run(rung, blockSize);
                const GpuLab::Harness::Verdict verdict = problem.check(processor);
                EXPECT_TRUE(verdict.passed())
                    << info.name << ", n = " << size << ": " << verdict.detail;
            }
        }
    }
};
GPULAB_ON_BOTH_DEVICES(Rungs);

TEST_P(Rungs, PassAtSmallSizesAroundEveryTile) {
    for (const std::size_t size : {2, 3, 5, 127, 128, 129, 511, 512, 513, 3071, 3072, 3073, 8193}) {
        expectAllPass(examplePoints(size, size), size % 2, 32U << size % 6);
    }
}

TEST_P(Rungs, PassAtRandomSizes) {
    for (std::uint64_t i = 0; i < 6; ++i) {
        expectAllPass(examplePoints(static_cast<std::size_t>(std::pow(
                                        10, 4.5 + 0.3 * (static_cast<double>(i) + uniform(3, i)))),
                                    i),
                      i % 2, 256);
    }
}

TEST_P(Rungs, PassWithXNearATrillion) {
    constexpr std::size_t size = 50'000;
    GpuLab::HostBuffer<double> points(2 * size);
    for (std::size_t i = 0; i < size; ++i) {
        points.data()[i] = 1e12 + 0.001 * static_cast<double>(i);
        points.data()[size + i] = 0.003 * static_cast<double>(i) + uniform(4, i);
    }
    expectAllPass(std::move(points), 0, 256);
}

TEST(Defaults, FitEveryCard) {
    EXPECT_TRUE(GpuLab::Harness::defaultCasesFitEveryCard({fitLadder()}));
}

} // namespace
} // namespace LinReg::Driver
