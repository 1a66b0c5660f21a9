// The verdicts can fail.
#include "driver/probes.h"
#include "support.h"

namespace TensorKernels::Driver {
namespace {

// What is said of the first rung's result, once `spoil` has been at one output.
template <class Spoil>
std::string verdictAfter(const OwnedProblem& problem, std::size_t output, Spoil spoil) {
    EXPECT_EQ(verdictOfRung(*problem, 0, Processor::Cpu).detail, "");
    spoil(dynamic_cast<KernelProblem<double>&>(*problem).output(output, Processor::Cpu));
    return problem->check(Processor::Cpu).detail;
}

void nudge(double* values) {
    values[5] += 1e-9;
}

TEST(Verdicts, ProbesEstimateTheFrobeniusNorm) {
    const Doubles ones(300 * 5000, 1);
    const auto random = randomValues<double>(ones.size(), 1);
    EXPECT_EQ((MatrixView<double>{ones.data(), 5000, 300, true} * Probes(5000, {1, 2}))[299][1],
              10000);
    EXPECT_NEAR(lengthOf(MatrixView<double>{random.data(), 300, 5000} * randomProbes(5000)) /
                    std::sqrt(ones.size() / 3),
                1, 0.05);
}

TEST(Verdicts, ATinyErrorInOneEntryIsSeen) {
    EXPECT_TRUE(
        holds(verdictAfter(matmulProblem<double>({50, 60, 70}, 1), 0, nudge), "row 0 of C"));
    EXPECT_TRUE(holds(verdictAfter(fftProblem<double>({{1, 8, 8}}, 1), 0, nudge), "bin 2"));
    EXPECT_TRUE(holds(verdictAfter(fftProblem<double>({{1, 64, 64}}, 1), 0, nudge), "round trip"));
    EXPECT_TRUE(holds(verdictAfter(fftProblem<double>({{1, 64, 64}, 1, true, true}, 1), 0, nudge),
                      "round trip"));
    EXPECT_TRUE(holds(verdictAfter(qrProblem<double>({{50, 20}}, 1), 1, nudge), "|A - Q R|"));
    EXPECT_TRUE(holds(verdictAfter(svdProblem<double>({{50, 20}}, 1), 1, nudge), "singular value"));
    EXPECT_TRUE(holds(verdictAfter(svdProblem<double>({{50, 20}}, 1), 2, nudge), "|A - U S Vt|"));
    const MatrixRecipe zero{.shape = {50, 20}, .largest = 0};
    EXPECT_TRUE(holds(verdictAfter(qrProblem<double>(zero, 1), 0, nudge), "|Qt Q - I|"));
    EXPECT_TRUE(holds(verdictAfter(svdProblem<double>(zero, 1), 0, nudge), "|Ut U - I|"));
}

TEST(Verdicts, OneBadMatrixOfABatchIsSeen) {
    const auto lastIsNan = [](double* q) { q[3 * 16 - 1] = notANumber; };
    EXPECT_TRUE(holds(verdictAfter(qrProblem<double>({{4, 4, 3}}, 1), 0, lastIsNan), "nan"));
    EXPECT_TRUE(
        holds(verdictAfter(qrProblem<double>({{4, 4, 3}}, 1), 1, [](double* r) { r[20] = 1e-30; }),
              "row 1 of R"));
}

TEST(Verdicts, WritingNothingOrTheInputFails) {
    for (const OwnedProblem& problem :
         {matmulProblem<double>({3, 4, 5}, 1), fftProblem<double>({{1, 1, 1024}}, 1),
          qrProblem<double>({{5, 3}}, 1), svdProblem<double>({{5, 3}}, 1)}) {
        problem->prepare(Processor::Cpu);
        EXPECT_FALSE(problem->check(Processor::Cpu).passed());
        const double* const input =
            dynamic_cast<KernelProblem<double>&>(*problem).input(0, Processor::Cpu);
        EXPECT_TRUE(
            holds(verdictAfter(problem, 0, [&](double*) { nudge(const_cast<double*>(input)); }),
                  "the input was changed"));
    }
}

} // namespace
} // namespace TensorKernels::Driver
