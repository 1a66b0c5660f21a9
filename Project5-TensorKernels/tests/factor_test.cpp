// QR and the SVD, which meet the same matrices.
#include "driver/residuals.h"
#include "support.h"

namespace TensorKernels::Driver {
namespace {

class Factors : public GpuLab::Testing::DeviceTest {
protected:
    template <class T>
    static testing::AssertionResult allFactor(const MatrixRecipe& recipe) {
        auto result = allRungsPass(qrLadders()[0], *qrProblem<T>(recipe, 1), GetParam());
        if (result) {
            result = allRungsPass(svdLadders()[0], *svdProblem<T>(recipe, 2), GetParam());
        }
        return result << " (" << recipe.shape.count << " of " << recipe.shape.rows << " x "
                      << recipe.shape.columns << ", condition " << recipe.condition << ", "
                      << typeName<T> << ")";
    }

    static void expectBothTypes(const MatrixRecipe& recipe) {
        EXPECT_TRUE(allFactor<float>(recipe));
        EXPECT_TRUE(allFactor<double>(recipe));
    }

    /// The passes that Cholesky QR takes, or 0 if it hands the matrix on.
    static unsigned passesFor(const Doubles& a, std::size_t columns) {
        const detail::Place place{GetParam() == Device::Gpu};
        detail::Workspace<double> copy(a.size(), place);
        detail::Workspace<double> q(a.size(), place);
        detail::Workspace<double> r(columns * columns, place);
        detail::store(a, copy.data(), place);
        const detail::CholeskyOutcome outcome = detail::tryCholeskyQr<double>(
            {copy.data(), q.data(), r.data(), {a.size() / columns, columns}, 0, place});
        return outcome.unsafe.empty() ? outcome.passes : 0;
    }

    static Doubles matrixOf(const MatrixRecipe& recipe) {
        const auto made = makeMatrices<double>(recipe, 3);
        return {made.data(), made.data() + made.size()};
    }
};
GPULAB_ON_BOTH_DEVICES(Factors);

constexpr MatrixShape someShapes[]{{2053, 13}, {101, 97}, {19, 131}, {17, 11, 5}};

TEST_P(Factors, KnownAnswers) {
    Doubles left(4);
    Doubles right(4);
    EXPECT_EQ(qr(Doubles{3, 2, 4, 11}, {2, 2}, left, right, GetParam()), GetParam());
    EXPECT_TRUE(areNear(left, {0.6, -0.8, 0.8, 0.6}));
    EXPECT_TRUE(areNear(right, {5, 10, 0, 5}));
    Doubles s(2);
    EXPECT_EQ(svd(Doubles{3, 0, 4, 5}, {2, 2}, left, s, right, GetParam()), GetParam());
    EXPECT_TRUE(areNear(s, {std::sqrt(45), std::sqrt(5)}));
}

TEST_P(Factors, AnyConditionNumber) {
    for (const MatrixShape shape : someShapes) {
        for (const double condition : {1.0, 1e3, 1e6, 1e9, 1e12, 1e15}) {
            expectBothTypes({shape, Spectrum::Geometric, condition});
        }
    }
}

TEST_P(Factors, RankDeficientAndZeroMatrices) {
    for (const MatrixShape shape : someShapes) {
        expectBothTypes({.shape = shape, .leading = 5});
        expectBothTypes({shape, Spectrum::Constant});
        expectBothTypes({.shape = shape, .largest = 0});
    }
}

template <class T>
double worstUnitsOf(const std::vector<T>& a, MatrixShape shape, Device device) {
    std::vector<T> left(a.size());
    std::vector<T> s(shape.columns);
    std::vector<T> right(shape.columns * shape.columns);
    qr(a, shape, left, right, device);
    const Residuals ofQr = residualsOf<T>({a.data(), left.data(), right.data(), shape});
    svd(a, shape, left, s, right, device);
    const Residuals ofSvd =
        residualsOf(detail::SvdJob<T>{a.data(), left.data(), s.data(), right.data(), shape});
    return worseOf(worseOf(ofQr.reconstruction, ofQr.orthogonality),
                   worseOf(ofSvd.reconstruction, ofSvd.orthogonality)) /
           roundingUnit<T>(shape);
}

// What is left of such columns shrinks with each reflection, until its squares underflow.
TEST_P(Factors, ExactlyDependentColumns) {
    for (const MatrixShape shape : {MatrixShape{101, 97}, {150, 139}, {203, 171}, {2500, 70}}) {
        for (std::size_t pattern = 0; pattern < 4; ++pattern) {
            Doubles a = matrixOf({shape});
            for (std::size_t index = 0; index < a.size(); ++index) {
                const std::size_t i = index / shape.columns;
                const std::size_t j = index % shape.columns;
                const std::array<double, 4> choices{0.7, j < 40 ? 0.3 : a[index],
                                                    (i + j) % 2 == 0 ? 1.0 : 0,
                                                    a[index] * std::pow(1e-4, j)};
                a[index] = choices[pattern];
            }
            EXPECT_LT(worstUnitsOf(a, shape, GetParam()), 30)
                << shape.rows << ", pattern " << pattern;
            EXPECT_LT(worstUnitsOf(std::vector<float>(a.begin(), a.end()), shape, GetParam()), 30)
                << shape.rows << ", pattern " << pattern;
        }
    }
}

TEST_P(Factors, ExtremeEntries) {
    for (const MatrixShape shape : someShapes) {
        for (const double largest : {1e-300, 1e-150, 1e152, 1e300}) {
            EXPECT_TRUE(allFactor<double>({.shape = shape, .largest = largest})) << largest;
        }
        for (const double largest : {1e-25, 1e30}) {
            EXPECT_TRUE(allFactor<float>({.shape = shape, .largest = largest})) << largest;
        }
    }
}

TEST_P(Factors, AwkwardShapes) {
    for (const MatrixShape shape : {MatrixShape{1, 1},
                                    {1, 4099},
                                    {4099, 1},
                                    {2, 2},
                                    {3, 2},
                                    {1, 7, 3},
                                    {7, 1, 3},
                                    {33, 65, 2},
                                    {2111, 131},
                                    {179, 173},
                                    {4, 4, 601}}) {
        expectBothTypes({shape});
    }
}

TEST_P(Factors, EachMatrixOfABatchHasItsOwnScale) {
    for (const MatrixShape shape : {MatrixShape{9, 4, 2}, {9001, 8, 2}}) {
        Doubles a = matrixOf({shape});
        for (std::size_t i = 0; i < a.size(); ++i) {
            a[i] *= i < a.size() / 2 ? 1e-200 : 1e200;
        }
        Doubles left(a.size());
        Doubles s(2 * shape.columns);
        Doubles right(s.size() * shape.columns);
        qr(a, shape, left, right, GetParam());
        EXPECT_LT(residualsOf<double>({a.data(), left.data(), right.data(), shape}).reconstruction,
                  1e-14);
        svd(a, shape, left, s, right, GetParam());
        EXPECT_NEAR(s[0] * 1e200, 1, 1e-13);
        EXPECT_NEAR(s[shape.columns] * 1e-200, 1, 1e-13);
    }
}

TEST_P(Factors, TheTallQrSpendsPassesOnlyWhereTheyAreNeeded) {
    constexpr MatrixShape shape{3001, 16};
    EXPECT_EQ(passesFor(matrixOf({.shape = shape, .condition = 1.1}), 16), 1U);
    EXPECT_EQ(passesFor(matrixOf({shape, Spectrum::Geometric, 1e5}), 16), 2U);
    EXPECT_EQ(passesFor(matrixOf({shape, Spectrum::Geometric, 1e10}), 16), 3U);
    EXPECT_EQ(passesFor(matrixOf({.shape = shape, .largest = 0}), 16), 0U);
}

// Its R is far worse conditioned than its diagonal shows, which is what defeats a product with an
// inverse.
TEST_P(Factors, KahansMatrix) {
    constexpr MatrixShape shape{2400, 60};
    const Doubles basis = matrixOf({.shape = shape, .condition = 1});
    for (const double cosine : {0.1, 0.2, 0.3, 0.5, 0.7}) {
        Doubles kahan(shape.columns * shape.columns);
        for (std::size_t i = 0; i < shape.columns; ++i) {
            for (std::size_t j = i; j < shape.columns; ++j) {
                kahan[i * shape.columns + j] =
                    std::pow(std::sqrt(1 - cosine * cosine), i) * (i == j ? 1 : -cosine);
            }
        }
        Doubles a(basis.size());
        Doubles q(basis.size());
        matmul(basis, kahan, {shape.rows, shape.columns, shape.columns}, a, Device::Cpu);
        qr(a, shape, q, kahan, GetParam());
        const Residuals found = residualsOf<double>({a.data(), q.data(), kahan.data(), shape});
        EXPECT_LT(worseOf(found.reconstruction, found.orthogonality),
                  2 * roundingUnit<double>(shape))
            << cosine;
    }
}

// The Gram matrix cannot tell the last values apart, and the whole matrix's norm would hide them.
TEST_P(Factors, GramFirstFindsOneTinyValueAmongZeros) {
    constexpr std::size_t n = 400;
    constexpr double small = 2 * n * detail::epsilonOf<double>;
    const Doubles basis = matrixOf({.shape = {n, n}, .condition = 1});
    Doubles scaled = basis;
    std::for_each(scaled.end() - 8 * n, scaled.end(), [](double& entry) { entry *= small; });
    std::fill(scaled.end() - 7 * n, scaled.end(), 0);
    Doubles a(n * n);
    matmul(basis, scaled, {n, n, n}, a, Device::Cpu);

    const detail::Place place{GetParam() == Device::Gpu};
    detail::Workspace<double> memory(3 * n * n + n, place);
    double* const s = memory.data() + 3 * n * n;
    detail::store(a, memory.data(), place);
    detail::gramFirstSvd<double>({memory.data(), s - 2 * n * n, s, s - n * n, {n, n}, -3, place});
    EXPECT_NEAR(detail::fetch(s, n, place)[n - 8], small, small / 20);
}

TEST_P(Factors, TruncationFindsTheLeadingPart) {
    for (const MatrixShape shape : {MatrixShape{301, 97}, {97, 2301}, {7, 7}}) {
        for (const MatrixRecipe& recipe : {MatrixRecipe{shape, Spectrum::Geometric, 1e12, 1e150, 7},
                                           {shape, Spectrum::Even, 3, 1, 3, 1e-3},
                                           {shape, Spectrum::Even, 1, 0, 1}}) {
            EXPECT_TRUE(
                allRungsPass(svdLadders()[3], *svdProblem<double>(recipe, 4, true), GetParam()))
                << shape.rows << " " << recipe.leading;
        }
    }
}

TEST_P(Factors, ResultsRepeatBitForBit) {
    for (const MatrixShape shape : someShapes) {
        const Doubles a = matrixOf({shape});
        const std::size_t k = shape.count * std::min(shape.rows, shape.columns);
        std::array<Doubles, 2> u{Doubles(shape.rows * k), Doubles(shape.rows * k)};
        for (Doubles& each : u) {
            svd(a, shape, each, Doubles(k), Doubles(k * shape.columns), GetParam());
        }
        EXPECT_EQ(u[0], u[1]);
    }
}

TEST_P(Factors, BadInputIsNamed) {
    Doubles a(12, 1);
    const auto factor = [&](MatrixShape shape) {
        return [&, shape] { qr(a, shape, Doubles(12), Doubles(8), GetParam()); };
    };
    const auto truncate = [&](std::size_t rank) {
        return [&, rank] {
            truncatedSvd(a, {4, 3}, {rank}, Doubles(4), Doubles(1), Doubles(3), GetParam());
        };
    };
    EXPECT_TRUE(throwsWith<InputError>(factor({4, 3}), "R must be 3 x 3, and has 8 elements"));
    EXPECT_TRUE(throwsWith<InputError>(factor({1 << 16, 1 << 15}), "below 2^31"));
    EXPECT_TRUE(throwsWith<InputError>(truncate(4), "the rank must be from 1 to 3"));
    a[9] = notANumber;
    EXPECT_TRUE(throwsWith<InputError>(factor({3, 2, 2}), "A[1, 1, 1] is NaN"));
    EXPECT_TRUE(throwsWith<InputError>(truncate(1), "truncatedSvd: A[3, 0] is NaN"));
    EXPECT_TRUE(throwsWith<InputError>(
        [] {
            svd(Doubles(20'000, 1e307), {10'000, 2}, Doubles(20'000), Doubles(2), Doubles(4),
                GetParam());
        },
        "overflows"));
    for (const std::size_t count : {1, 2}) {
        const Doubles huge(4 * count, 1.5e308);
        Doubles left(4 * count);
        Doubles right(4 * count);
        EXPECT_TRUE(throwsWith<InputError>(
            [&] { qr(huge, {2, 2, count}, left, right, GetParam()); }, "overflows"));
        EXPECT_TRUE(throwsWith<InputError>(
            [&] { svd(huge, {2, 2, count}, left, Doubles(2 * count), right, GetParam()); },
            "overflows"));
    }
    EXPECT_NO_THROW(qr(Doubles{}, {0, 5}, Doubles{}, Doubles{}, GetParam()));
}

} // namespace
} // namespace TensorKernels::Driver
