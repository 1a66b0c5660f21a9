// The peers of the benchmark, and the short cuts of its checks.
#include "driver/residuals.h"
#include "support.h"

namespace TensorKernels::Driver {
namespace {

using GpuLab::Harness::Ladder;

// Returns how many peers took the problem. An approximate one need only be near.
int expectPeersToPass(const Ladder& ladder, const OwnedProblem& problem) {
    int ran = 0;
    for (const GpuLab::Harness::Peer& peer : ladder.grid->peers) {
        const auto rung = static_cast<std::size_t>(
            std::ranges::find(ladder.rungs, peer.rung, &GpuLab::Harness::RungInfo::name) -
            ladder.rungs.begin());
        if (problem->suits(rung)) {
            ++ran;
            const Verdict verdict = verdictOfRung(*problem, rung, Processor::Gpu);
            EXPECT_TRUE(verdict.passed() ||
                        (verdict.isNear && peer.kind == GpuLab::Harness::Peer::Kind::Approximate))
                << peer.rung << " on " << problem->preview() << ": " << verdict.detail;
        }
    }
    return ran;
}

class VendorPeers : public GpuLab::Testing::GpuTest {};

TEST_F(VendorPeers, FactorEveryKindOfShape) {
    const Ladder qr = qrLadders().front();
    const Ladder svd = svdLadders().front();
    for (const MatrixShape shape : {MatrixShape{19, 7, 5}, {5, 18, 3}, {101, 40}, {40, 101}}) {
        const MatrixRecipe recipe{shape, Spectrum::Even, 10};
        EXPECT_GE(expectPeersToPass(qr, qrProblem<double>(recipe, 1)), 2);
        EXPECT_GE(expectPeersToPass(svd, svdProblem<double>(recipe, 1)), 4);
    }
}

TEST_F(VendorPeers, DecomposeTensors) {
    const Ladder cp = cpLadders().front();
    EXPECT_EQ(expectPeersToPass(cp, sweepProblem<double>({31, 9, 20}, 3, 1)), 1);
    EXPECT_EQ(expectPeersToPass(cp, sweepProblem<double>({13, 13, 13}, 3, 1)), 1);
    EXPECT_EQ(expectPeersToPass(cp, sweepProblem<float>({12, 7, 9, 5}, 3, 1)), 1);
    const Ladder tucker = tuckerLadders().front();
    EXPECT_EQ(expectPeersToPass(tucker, tucker.makeProblem(24, 1)), 1);
}

TEST_F(VendorPeers, ARepeatWithOtherBitsIsJudgedAfresh) {
    const auto rungs = qrLadders().front().rungs;
    const auto library = std::ranges::find(rungs, "library", &GpuLab::Harness::RungInfo::name);
    const OwnedProblem problem = qrProblem<double>({{50, 20}}, 1);
    EXPECT_TRUE(verdictOfRung(*problem, library - rungs.begin(), Processor::Gpu).passed());
    EXPECT_TRUE(problem->checkAgain(Processor::Gpu).passed());
    double* const r = dynamic_cast<KernelProblem<double>&>(*problem).output(1, Processor::Gpu);
    GpuLab::upload(Doubles{1}, GpuLab::DeviceSpan(r + 399, 1));
    EXPECT_FALSE(problem->checkAgain(Processor::Gpu).passed());
}

TEST(Verdicts, AnRWithoutItsQIsJudgedByItsGramMatrix) {
    const Doubles a{3, 0, 4, 5};
    Doubles r{-5, -4, 0, 3};
    const detail::QrJob<double> job{a.data(), nullptr, r.data(), {2, 2}};
    EXPECT_LT(residualOfTriangle(job), 1e-15);
    r[3] += 1e-6;
    EXPECT_GT(residualOfTriangle(job), 1e-8);
}

TEST(Verdicts, LostDigitsAreNearAndNonsenseIsNot) {
    const OwnedProblem problem = qrProblem<double>({{50, 20}}, 1);
    EXPECT_FALSE(verdictOfRung(*problem, 0, Processor::Cpu).isNear);
    double* const q = dynamic_cast<KernelProblem<double>&>(*problem).output(0, Processor::Cpu);
    q[5] += 1e-6;
    EXPECT_TRUE(problem->check(Processor::Cpu).isNear);
    q[5] += 1;
    EXPECT_FALSE(problem->check(Processor::Cpu).isNear);
}

} // namespace
} // namespace TensorKernels::Driver
