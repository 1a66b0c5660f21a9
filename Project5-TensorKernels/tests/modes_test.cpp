// The steps that the decompositions are made of, against their definitions.
#include <numeric>

#include "cp/rungs.h"
#include "eigen/eigensystem.h"
#include "tensor_support.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;

class TensorSteps : public GpuLab::Testing::DeviceTest {
protected:
    Place place() const { return {GetParam() == Device::Gpu}; }

    // The matrix is diag(values), mixed by three reflections. `values` fall from 1 or 2.
    void expectEigenpairs(const Doubles& values, std::size_t count) const {
        const std::size_t n = values.size();
        const Doubles a = mixed(values);
        Workspace<double> placed(a, place());
        Eigensystem system(placed.data(), n, place());
        const double bound = (30 + 4 * std::sqrt(n)) * epsilonOf<double> * std::max(values[0], 1.0);
        ASSERT_TRUE(areNear(system.values(), values, bound));
        const Doubles z = system.leadingVectors(count);
        ASSERT_EQ(z.size(), n * count);
        Doubles residuals(n * count);
        Doubles overlaps(count * count);
        for (std::size_t i = 0; i < n * count; ++i) {
            residuals[i] = -values[i % count] * z[i];
            for (std::size_t j = 0; j < n; ++j) {
                residuals[i] += a[i / count * n + j] * z[j * count + i % count];
            }
            for (std::size_t r = 0; r < count; ++r) {
                overlaps[i % count * count + r] += z[i] * z[i / count * count + r];
            }
        }
        for (std::size_t r = 0; r < count; ++r) {
            overlaps[r * count + r] -= 1;
        }
        EXPECT_TRUE(areNear(residuals, Doubles(residuals.size()), bound));
        EXPECT_TRUE(areNear(overlaps, Doubles(overlaps.size()), bound));
    }

    // Flat, graded, all equal, nearly equal, of low rank, and all zeros.
    void expectEigenpairsOfEachKind(std::size_t n, std::size_t count) const {
        for (const auto& valueAt : std::initializer_list<double (*)(double)>{
                 [](double i) { return 2 - 1e-5 * i; }, [](double i) { return std::exp2(1 - i); },
                 [](double) { return 1.0; }, [](double i) { return 2 - 1e-15 * i; },
                 [](double i) { return i < 2 ? 2.0 : 0.0; }, [](double) { return 0.0; }}) {
            Doubles values(n);
            for (std::size_t i = 0; i < n; ++i) {
                values[i] = valueAt(static_cast<double>(i));
            }
            SCOPED_TRACE(testing::Message() << n << " values down to " << values.back());
            expectEigenpairs(values, count);
        }
    }

    // The tensor starts `offset` entries into its memory.
    void expectThinProduct(ModeView view, std::size_t rank, bool movesLast,
                           std::size_t offset) const {
        const std::vector<float> x = randomTensor<float>({offset + view.entries()}, 1, 0).values;
        const std::vector<float> matrix = randomTensor<float>({view.size, rank}, 1, 1).values;
        std::vector<float> right(view.fibres() * rank);
        for (std::size_t i = 0; i < right.size(); ++i) {
            const std::size_t fibre = i / rank;
            double sum = 0;
            for (std::size_t k = 0; k < view.size; ++k) {
                sum += double{x[offset + view.startOf(fibre) + k * view.after]} *
                       matrix[k * rank + i % rank];
            }
            const std::size_t inMiddle =
                ModeView{view.before, rank, view.after}.startOf(fibre) + i % rank * view.after;
            right[movesLast ? i : inMiddle] = static_cast<float>(sum);
        }
        Workspace<float> placedX(x, place());
        Workspace<float> placedMatrix(matrix, place());
        Workspace<float> out(right.size(), place());
        const ModeProduct<float> product{
            placedX.data() + offset, view, placedMatrix.data(), rank, out.data(), movesLast};
        if (place().onGpu) {
            GPULAB_ON_GPU(multiplyByThinMatrix(product, nullptr));
        } else {
            multiplyFibres(product, {});
        }
        EXPECT_TRUE(
            areNear(fetch(out.data(), right.size(), place()), right, 50 * epsilonOf<float>));
    }

    template <class T>
    void expectComparison(const Shape& shape, std::size_t rank) const {
        const CpModel<T> model = randomCp<T>(shape, rank, 1);
        const std::vector<T> x = withGaps(randomTensor<T>(shape, 2, 0), 0.3, 1).values;
        std::vector<T> right = x;
        double squares = 0;
        for (std::size_t i = 0; i < x.size(); ++i) {
            const double guess = entryOf(model, indexOf(i, shape));
            right[i] = std::isnan(x[i]) ? static_cast<T>(guess) : x[i];
            squares += std::isnan(x[i]) ? 0 : (x[i] - guess) * (x[i] - guess);
        }
        Workspace<double> weights({model.weights.begin(), model.weights.end()}, place());
        KhatriRao<T> whole{static_cast<unsigned>(rank), weights.data()};
        std::deque<Workspace<T>> factors;
        for (const Tensor<T>& factor : model.factors) {
            whole.add(factors.emplace_back(factor.values, place()).data(), factor.shape[0]);
        }
        Workspace<T> placed(x, place());
        Workspace<T> filled(x, place());
        GrowingWorkspace<T> room(place());
        const double found =
            compare<T>(placed.data(), asMatrix(whole, room, place()), filled.data(), place());
        EXPECT_NEAR(found / squares, 1, 100 * epsilonOf<T>);
        EXPECT_TRUE(areNear(fetch(filled.data(), x.size(), place()), right, 50 * epsilonOf<T>));
    }

    // Of small integers, whose sums are exact.
    void expectGram(ModeView view) const {
        std::vector<float> x = randomTensor<float>({view.entries()}, 1, 0).values;
        std::ranges::transform(x, x.begin(), [](float value) { return std::round(8 * value); });
        const std::size_t n = view.size;
        Workspace<float> placed(x, place());
        Workspace<double> grams(2 * n * n, place());
        gramOfFibres(placed.data(), view, grams.data(), place());
        if (place().onGpu) {
            gramInDoubles(placed.data(), view, grams.data() + n * n, nullptr);
        }
        const Doubles found = fetch(grams.data(), (place().onGpu ? 2 : 1) * n * n, place());
        for (std::size_t entry = 0; entry < found.size(); ++entry) {
            const std::size_t i = entry / n % n;
            const std::size_t j = entry % n;
            double sum = 0;
            for (std::size_t fibre = 0; fibre < view.fibres(); ++fibre) {
                const float* const first = &x[view.startOf(fibre)];
                sum += first[i * view.after] * first[j * view.after];
            }
            ASSERT_TRUE(i > j || found[entry] == sum) << entry;
        }
    }

private:
    static Doubles mixed(const Doubles& values) {
        const std::size_t n = values.size();
        Doubles a(n * n);
        for (std::size_t i = 0; i < n; ++i) {
            a[i * n + i] = values[i];
        }
        // Each half of a reflection acts on the rows, and transposes.
        for (unsigned half = 0; half < 6; ++half) {
            const Doubles u = randomTensor<double>({n}, 1, half / 2).values;
            const double squares = std::inner_product(u.begin(), u.end(), u.begin(), 0.0);
            const Doubles before = a;
            for (std::size_t i = 0; i < n; ++i) {
                const double along = std::inner_product(u.begin(), u.end(), &before[i * n], 0.0);
                for (std::size_t j = 0; j < n; ++j) {
                    a[j * n + i] = before[i * n + j] - 2 * along / squares * u[j];
                }
            }
        }
        return a;
    }
};
GPULAB_ON_BOTH_DEVICES(TensorSteps);

TEST_P(TensorSteps, SmallEigenpairs) {
    expectEigenpairs({2}, 1);
    expectEigenpairs({2, 1.5, 1.25, 1, 0.5, 0.25, 0.125, 0, -1}, 4);
}

TEST_P(TensorSteps, EigenpairsOfAnySpectrum) {
    expectEigenpairsOfEachKind(2, 2);
    expectEigenpairsOfEachKind(33, 33);
    expectEigenpairsOfEachKind(131, 20);
    // More rows than the most threads, and than four in each block of a large GPU.
    if (place().onGpu) {
        expectEigenpairsOfEachKind(601, 5);
    }
}

TEST_P(TensorSteps, SmallThinProducts) {
    expectThinProduct({70, 68, 1}, 16, true, 0);
    expectThinProduct({33, 35, 1}, 15, false, 0);
    expectThinProduct({2, 37, 68}, 3, false, 0);
    expectThinProduct({2, 32, 36}, 16, true, 1);
    expectThinProduct({33, 66, 1}, 1, true, 0);
    expectThinProduct({1, 65, 34}, 9, true, 0);
}

TEST_P(TensorSteps, SmallGramMatrices) {
    expectGram({1, 9, 1031});
    expectGram({1, 33, 35});
    expectGram({1, 33, 1031});
    expectGram({7, 5, 11});
    expectGram({70, 9, 1});
}

// The rounding errors of a sum of equal terms do not cancel, so a long one would show here.
TEST_P(TensorSteps, TheGramMatrixOfManyEqualFibresIsAccurate) {
    constexpr ModeView view{1, 3, 1 << 22};
    if (!place().onGpu) {
        expectGram({1, 3, 5000});
        return;
    }
    Workspace<float> x(std::vector<float>(view.entries(), 0.7F), place());
    Workspace<double> gram(9, place());
    gramOfFibres(x.data(), view, gram.data(), place());
    EXPECT_NEAR(fetch(gram.data(), 1, place())[0] / (0.49 * view.after), 1, 30 * epsilonOf<float>);
}

TEST_P(TensorSteps, SmallComparisonsFillGaps) {
    expectComparison<double>({5, 27, 131}, 3);
    expectComparison<float>({3, 2, 2, 70}, 32);
    expectComparison<double>({3, 4, 25}, 33);
}

TEST(ContractionPlan, ACubeTakesThreePassesForTwoSweeps) {
    for (const Contraction& contraction : planContractions({512, 512, 512}, 16)) {
        EXPECT_EQ(contraction.updates, 2U);
    }
}

TEST(ContractionPlan, ModesShorterThanTheRankAreContractedTogether) {
    const Contraction contraction = planContractions({65536, 16, 16}, 256).front();
    EXPECT_EQ(contraction.first, 1U);
    EXPECT_EQ(contraction.last, 3U);
}

} // namespace
} // namespace TensorKernels::Driver
