// The routes that QR and the SVD take on the GPU, and the sizes at which one gives way to the next.
#include <array>

#include "driver/residuals.h"
#include "support.h"
#include "svd/jacobi_plan.h"

namespace TensorKernels::Driver {
namespace {

class FactorRoutes : public GpuLab::Testing::GpuTest {
protected:
    /// Each matrix is of the next kind, so that easy and hard ones share warps, blocks and passes.
    template <class T>
    static std::vector<T> mixedBatch(MatrixShape shape) {
        const MatrixShape one{shape.rows, shape.columns};
        const double huge = std::same_as<T, float> ? 1e30 : 1e300;
        const std::array<MatrixRecipe, 8> kinds{{{one},
                                                 {one, Spectrum::Geometric, 1e15},
                                                 {.shape = one, .largest = 0},
                                                 {one, Spectrum::Constant},
                                                 {.shape = one, .largest = huge},
                                                 {.shape = one, .leading = 1},
                                                 {.shape = one, .largest = 1 / huge},
                                                 {.shape = one, .condition = 1}}};
        std::vector<T> batch;
        for (std::size_t i = 0; i < shape.count; ++i) {
            const auto made = makeMatrices<T>(kinds[i % kinds.size()], i);
            batch.insert(batch.end(), made.data(), made.data() + made.size());
        }
        return batch;
    }

    /// The measure's own sums over a constant matrix account for most of the bound.
    template <class T>
    static void expectSound(const Residuals& found, MatrixShape shape, const char* operation) {
        EXPECT_LT(worseOf(found.reconstruction, found.orthogonality), 8 * roundingUnit<T>(shape))
            << operation << " of " << shape.count << " of " << shape.rows << " x " << shape.columns
            << ", " << typeName<T>;
    }

    template <class T>
    static void expectQr(MatrixShape shape) {
        const std::size_t k = std::min(shape.rows, shape.columns);
        const std::vector<T> a = mixedBatch<T>(shape);
        std::vector<T> q(shape.count * shape.rows * k);
        std::vector<T> r(shape.count * k * shape.columns);
        qr(a, shape, q, r, Device::Gpu);
        expectSound<T>(residualsOf<T>({a.data(), q.data(), r.data(), shape}), shape, "QR");
        for (std::size_t line = 0; line < shape.count * k; ++line) {
            const T* const row = &r[line * shape.columns];
            ASSERT_GE(row[line % k], 0);
            ASSERT_EQ(std::count(row, row + line % k, 0), line % k);
        }
    }

    template <class T>
    static void expectSvd(MatrixShape shape) {
        const std::size_t k = std::min(shape.rows, shape.columns);
        const std::vector<T> a = mixedBatch<T>(shape);
        std::vector<T> u(shape.count * shape.rows * k);
        std::vector<T> s(shape.count * k);
        std::vector<T> vt(shape.count * k * shape.columns);
        svd(a, shape, u, s, vt, Device::Gpu);
        expectSound<T>(
            residualsOf(detail::SvdJob<T>{a.data(), u.data(), s.data(), vt.data(), shape}), shape,
            "SVD");
        for (const T* values = s.data(); values < s.data() + s.size(); values += k) {
            ASSERT_TRUE(std::is_sorted(values, values + k, std::greater{}));
            ASSERT_GE(values[k - 1], 0);
        }
    }

    /// The most scratch that both factorisations borrow, in copies of the input.
    static double scratchCopies(const MatrixRecipe& recipe, bool withSvd) {
        const MatrixShape shape = recipe.shape;
        const std::size_t k = shape.count * std::min(shape.rows, shape.columns);
        const auto a = GpuLab::toGpu(makeMatrices<double>(recipe, 1));
        GpuLab::DeviceBuffer<double> left(shape.rows * k);
        GpuLab::DeviceBuffer<double> s(k);
        GpuLab::DeviceBuffer<double> right(k * shape.columns);
        GpuLab::detail::takeScratchPeak();
        qr(a, shape, left, right);
        if (withSvd) {
            svd(a, shape, left, s, right);
        }
        return static_cast<double>(GpuLab::detail::takeScratchPeak()) /
               static_cast<double>(a.size() * sizeof(double));
    }
};

TEST_F(FactorRoutes, SmallBatches) {
    for (const MatrixShape shape : {MatrixShape{3, 2, 130}, {19, 7, 3}, {5, 9, 2}}) {
        expectQr<float>(shape);
        expectSvd<double>(shape);
    }
    expectQr<double>({530, 3});
    expectQr<double>({8200, 3});
    EXPECT_TRUE(allRungsPass(only(qrLadders()[0], {"batched"}), *qrProblem<float>({{19, 7, 3}}, 1),
                             Device::Gpu));
}

TEST_F(FactorRoutes, SmallCholeskyQrOfTwoPanels) {
    constexpr MatrixShape shape{70, 67, 2};
    const auto a = makeMatrices<double>({shape}, 1);
    const auto placed = GpuLab::toGpu(a);
    GpuLab::DeviceBuffer<double> q(a.size());
    GpuLab::DeviceBuffer<double> r(shape.count * shape.columns * shape.columns);
    EXPECT_TRUE(detail::tryCholeskyQr<double>({placed.data(), q.data(), r.data(), shape, 0, {true}})
                    .unsafe.empty());
    expectSound<double>(
        residualsOf<double>({a.data(), GpuLab::toHost(q).data(), GpuLab::toHost(r).data(), shape}),
        shape, "Cholesky QR");
}

TEST_F(FactorRoutes, SmallJacobiOverSeveralBlocks) {
    constexpr std::size_t n = 21;
    auto rows = GpuLab::toGpu(makeMatrices<double>({{n, n}}, 1));
    GpuLab::DeviceBuffer<double> squares(n);
    const detail::JacobiPlan plan = detail::layOutJacobi({n, 1, sizeof(double)}, 6, 2);
    GPULAB_ON_GPU(detail::orthogonaliseRows<double>(
        rows.data(), {rows.data(), squares.data(), n, 1, nullptr}, plan, 20));
    Doubles values = GpuLab::toHost(squares);
    std::ranges::sort(values, std::greater{});
    std::ranges::transform(values, values.begin(), [largest = values[0]](double square) {
        return std::sqrt(square / largest);
    });
    EXPECT_TRUE(areNear(values, singularValuesOf({{n, n}})));
}

TEST_F(FactorRoutes, SquareBatchesOnBothSidesOfEachThreshold) {
    for (const std::size_t n : {1, 2, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 97, 128, 129, 193, 257}) {
        const MatrixShape shape{n, n, n <= 33 ? 403U : 9U};
        expectQr<float>(shape);
        expectQr<double>(shape);
        expectSvd<float>(shape);
        expectSvd<double>(shape);
    }
}

TEST_F(FactorRoutes, TallAndWideBatches) {
    for (const auto& [length, k] : std::vector<std::array<std::size_t, 2>>{{4, 1},
                                                                           {5, 3},
                                                                           {513, 2},
                                                                           {1024, 16},
                                                                           {1025, 15},
                                                                           {8193, 3},
                                                                           {20'001, 5},
                                                                           {300, 170}}) {
        for (const MatrixShape shape : {MatrixShape{length, k, 9}, {k, length, 9}}) {
            expectQr<float>(shape);
            expectQr<double>(shape);
            expectSvd<float>(shape);
            expectSvd<double>(shape);
        }
    }
}

// The rounding errors of a sum of equal terms do not cancel, so a long one would show here.
TEST_F(FactorRoutes, ColumnsOfEqualEntriesStayOrthogonal) {
    for (const MatrixShape shape : {MatrixShape{32'768, 8, 64}, {4000, 12, 310}, {8000, 40, 40}}) {
        std::vector<float> a(shape.count * shape.rows * shape.columns);
        for (std::size_t i = 0; i < a.size(); ++i) {
            const std::size_t column = i % shape.columns;
            a[i] = column == 0 || i / shape.columns % shape.rows % shape.columns == column ? 1 : 0;
        }
        std::vector<float> q(a.size());
        std::vector<float> r(shape.count * shape.columns * shape.columns);
        qr(a, shape, q, r, Device::Gpu);
        EXPECT_LT(residualsOf<float>({a.data(), q.data(), r.data(), shape}).orthogonality,
                  120 * detail::epsilonOf<float>)
            << shape.rows;
    }
}

TEST_F(FactorRoutes, EveryRouteNamesAnEntryThatIsNotFinite) {
    for (const MatrixShape shape : {MatrixShape{3, 3, 2},
                                    {30, 20, 2},
                                    {9000, 3, 2},
                                    {3, 9000, 2},
                                    {150, 150, 2},
                                    {600, 600}}) {
        const std::size_t k = shape.count * std::min(shape.rows, shape.columns);
        Doubles left(shape.rows * k);
        Doubles right(k * shape.columns);
        for (const double bad : {notANumber, HUGE_VAL}) {
            Doubles a = mixedBatch<double>(shape);
            a.back() = bad;
            const std::string cause = std::to_string(shape.columns - 1) +
                                      (std::isnan(bad) ? "] is NaN" : "] is infinite");
            EXPECT_TRUE(
                throwsWith<InputError>([&] { qr(a, shape, left, right, Device::Gpu); }, cause));
            EXPECT_TRUE(throwsWith<InputError>(
                [&] { svd(a, shape, left, Doubles(k), right, Device::Gpu); }, cause));
        }
    }
    expectSvd<double>({5, 5}); // No signal is left over.
}

TEST_F(FactorRoutes, TheTallQrNeedsHalfACopyAndItsSaferRouteOne) {
    EXPECT_LT(scratchCopies({{1 << 17, 40}}, false), 0.7);
    EXPECT_LT(scratchCopies({.shape = {1 << 17, 40}, .largest = 0}, false), 1.1);
}

TEST_F(FactorRoutes, ABatchNeedsTwoCopiesAtMost) {
    for (const MatrixShape shape : {MatrixShape{64, 64, 300},
                                    {130, 130, 80},
                                    {16, 1024, 80},
                                    {3000, 20, 20},
                                    {140, 200, 50}}) {
        EXPECT_LE(scratchCopies({shape}, true), 2) << shape.rows << " x " << shape.columns;
    }
    EXPECT_LE(scratchCopies({.shape = {3000, 20, 100}, .largest = 0}, true), 2);
}

TEST_F(FactorRoutes, ASolverThatStopsShortSaysSo) {
    const auto a = GpuLab::toGpu(makeMatrices<double>({{8, 8}}, 1));
    GpuLab::DeviceBuffer<double> out(136);
    const auto jobOf = [&](std::size_t n) {
        return detail::SvdJob<double>{
            a.data(), out.data(), out.data() + 128, out.data() + 64, {n, n}, 0, {true}};
    };
    EXPECT_TRUE(throwsWith<ConvergenceError>([&] { GPULAB_ON_GPU(jacobiSvd(jobOf(8), 1)); },
                                             "did not converge in 1 sweep"));
    EXPECT_TRUE(throwsWith<ConvergenceError>([&] { GPULAB_ON_GPU(threadSvd(jobOf(4), 1)); },
                                             "did not converge in 1 sweep"));
}

} // namespace
} // namespace TensorKernels::Driver
