#include "support.h"

namespace TensorKernels::Driver {
namespace {

class Matmul : public GpuLab::Testing::DeviceTest {};
GPULAB_ON_BOTH_DEVICES(Matmul);

testing::AssertionResult multipliesEveryWay(const GpuLab::Harness::Ladder& ladder,
                                            ProductShape shape, Device device) {
    for (int way = 0; way < 4; ++way) {
        shape.transposeA = way % 2 == 1;
        shape.transposeB = way >= 2;
        for (const OwnedProblem& problem :
             {matmulProblem<float>(shape, way), matmulProblem<double>(shape, way)}) {
            if (auto result = allRungsPass(ladder, *problem, device); !result) {
                return result << " (" << problem->preview() << ", way " << way << ")";
            }
        }
    }
    return testing::AssertionSuccess();
}

TEST_P(Matmul, KnownAnswers) {
    const Doubles a{1, 2, 3, 4, 5, 6};
    Doubles c(4);
    EXPECT_EQ(matmul(a, Doubles{7, 8, 9, 10, 11, 12}, {2, 2, 3}, c, GetParam()), GetParam());
    EXPECT_EQ(c, (Doubles{58, 64, 139, 154}));
    matmul(a, a, {.m = 2, .n = 2, .k = 3, .transposeB = true}, c, GetParam());
    EXPECT_EQ(c, (Doubles{14, 32, 32, 77}));
    matmul(a, a, {.m = 2, .n = 2, .k = 3, .transposeA = true}, c, GetParam());
    EXPECT_EQ(c, (Doubles{35, 44, 44, 56}));
    matmul(Doubles{}, Doubles{}, {2, 2, 0}, c, GetParam());
    EXPECT_EQ(c, Doubles(4));
}

TEST_P(Matmul, EveryRungTakesAnyShapeAndTransposition) {
    for (const ProductShape shape : {ProductShape{1, 1, 1},
                                     {1, 301, 7},
                                     {301, 1, 7},
                                     {3, 5, 1031},
                                     {37, 1009, 1},
                                     {256, 128, 64},
                                     {257, 131, 33},
                                     {132, 260, 12}}) {
        EXPECT_TRUE(multipliesEveryWay(matmulLadders()[0], shape, GetParam()));
    }
}

TEST_P(Matmul, BadInputIsNamed) {
    Doubles a(6, 1);
    Doubles c(4);
    const auto multiply = [&](ProductShape shape) {
        return [&, shape] { matmul(a, Doubles(6), shape, c, GetParam()); };
    };
    EXPECT_TRUE(throwsWith<InputError>(multiply({2, 2, 4}), "A must be 2 x 4, and has 6 elements"));
    EXPECT_TRUE(throwsWith<InputError>(multiply({std::size_t{1} << 31, 2, 3}), "below 2^31"));
    EXPECT_TRUE(throwsWith<InputError>([&] { matmul(c, Doubles(4), {2, 2, 2}, c, GetParam()); },
                                       "C overlaps A"));
    a[5] = notANumber;
    EXPECT_TRUE(throwsWith<InputError>(multiply({2, 2, 3}), "A[1, 2] is NaN"));
}

class MatmulKernels : public GpuLab::Testing::GpuTest {};

TEST_F(MatmulKernels, SmallProducts) {
    const auto ladder =
        only(matmulLadders()[0], {"naive", "shared tiles", "register tiles", "tensor cores"});
    EXPECT_TRUE(multipliesEveryWay(ladder, {132, 136, 20}, Device::Gpu));
    EXPECT_TRUE(multipliesEveryWay(ladder, {5, 3, 9}, Device::Gpu));
}

// The shapes here and below reach each size of tile on a GPU of up to 170 multiprocessors.
TEST_F(MatmulKernels, SmallProductsInSlicesAndInMediumTiles) {
    const auto ladder = only(matmulLadders()[0], {"register tiles", "tensor cores"});
    EXPECT_TRUE(multipliesEveryWay(ladder, {33, 7, 1031}, Device::Gpu));
    EXPECT_TRUE(multipliesEveryWay(ladder, {771, 769, 67}, Device::Gpu));
}

TEST_F(MatmulKernels, ProductsInLargeTilesAndInManySlices) {
    const auto ladder = only(matmulLadders()[0], {"register tiles", "tensor cores"});
    EXPECT_TRUE(multipliesEveryWay(ladder, {4099, 4097, 1031}, Device::Gpu));
    EXPECT_TRUE(multipliesEveryWay(ladder, {131, 129, 20011}, Device::Gpu));
}

} // namespace
} // namespace TensorKernels::Driver
