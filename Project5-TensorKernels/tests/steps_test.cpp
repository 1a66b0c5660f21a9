// The steps between the vendor's calls give the same on the GPU as on the CPU.
#include "qr/cholesky.h"
#include "qr/gram.h"
#include "support.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;

class Steps : public GpuLab::Testing::GpuTest {
protected:
    /// work(input, output, place) is given a copy of `input` in each place.
    template <class Work>
    static testing::AssertionResult agree(const Doubles& input, std::size_t outputSize, Work work) {
        std::vector<Doubles> results;
        for (const Place place : {Place{false}, Place{true}}) {
            Workspace<double> from(input.size(), place);
            Workspace<double> to(outputSize, place);
            store(input, from.data(), place);
            work(from.data(), to.data(), place);
            results.push_back(fetch(to.data(), outputSize, place));
        }
        return areNear(results[1], results[0]);
    }

    static Doubles someValues(std::size_t size) {
        Doubles values(size);
        fillRandom(values.data(), size, 1, {});
        return values;
    }
};

TEST_F(Steps, SmallPasses) {
    constexpr std::size_t n = 37;
    const Doubles a = someValues(n * n);
    for (const bool transposes : {false, true}) {
        EXPECT_TRUE(agree(a, 35 * 33, [&](double* from, double* to, Place place) {
            copyMatrix<double>({from, 35, 33, to, transposes, 2, n, nullptr, from, 3}, place);
        }));
    }
    EXPECT_TRUE(agree(a, n * n, [](double* from, double* to, Place place) {
        scaleValues(from, n * n, to, scaleFor<double>(largestExponent(from, n * n, place)), place);
    }));
    EXPECT_TRUE(agree(
        a, 2 * n, [](double* from, double* to, Place place) { measureRows(from, n, to, place); }));
    EXPECT_TRUE(agree(a, n, [](double*, double* to, Place place) { fillRandom(to, n, 7, place); }));
}

TEST_F(Steps, SmallJitter) {
    auto values = GpuLab::toGpu(Doubles(300, 1));
    GPULAB_ON_GPU(jitterOnGpu(values.data(), values.size(), nullptr));
    EXPECT_NE(GpuLab::toHost(values), Doubles(300, 1));
    EXPECT_TRUE(areNear(GpuLab::toHost(values), Doubles(300, 1), 3 * epsilonOf<double>));
}

TEST_F(Steps, SmallCholesky) {
    constexpr std::size_t n = 35;
    const std::size_t pitch = CholeskyStep<double>::pitchFor(n);
    const Doubles a = someValues(100 * n);
    Doubles gram(n * n);
    addGramOnCpu<double>({a.data(), 100}, n, gram.data());
    EXPECT_TRUE(agree(gram, 2 * n * n, [&](double* from, double* to, Place place) {
        Workspace<double> work(n * pitch, place);
        Workspace<ColumnFacts<double>> columns(n, place);
        Workspace<MatrixFacts> facts(1, place);
        const CholeskyStep<double> step{n,    1,    work.data(), to, columns.data(), facts.data(),
                                        true, false};
        copyMatrix<double>(
            {.from = from, .rows = n, .columns = n, .to = step.gram().data, .toPitch = pitch},
            place);
        bool needsMore = false;
        if (place.onGpu) {
            GPULAB_ON_GPU(needsMore = choleskyOnGpu(step, nullptr));
        } else {
            needsMore = choleskyOnCpu(step);
        }
        EXPECT_TRUE(needsMore);
        EXPECT_EQ(fetch(facts.data(), 1, place)[0].isUnsafe, 0U);
        copyMatrix<double>(
            {.from = work.data(), .rows = n, .columns = n, .to = to + n * n, .pitch = pitch},
            place);
    }));
}

} // namespace
} // namespace TensorKernels::Driver
