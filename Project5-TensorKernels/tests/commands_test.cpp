#include "command_test.h"

#include <gpulab/testing/cases.h>

namespace TensorKernels::Driver {
namespace {

class Commands : public CommandTest {};
GPULAB_ON_BOTH_DEVICES(Commands);

TEST_P(Commands, QrOfATable) {
    const Json json = jsonOf({"qr", file("name;x;y\na;3,0;2\nb;4;11\n")});
    EXPECT_EQ(json["shape"], Json({2, 2}));
    EXPECT_EQ(json["device"], GpuLab::Harness::nameOf(GetParam()));
    EXPECT_LT(json["residual"], 1e-14);
    EXPECT_TRUE(areNear(result("q", {2, 2}), {0.6, -0.8, 0.8, 0.6}));
    EXPECT_TRUE(areNear(result("r", {2, 2}), {5, 10, 0, 5}));
}

TEST_P(Commands, SvdOfAStackKeepsItsAxesAndType) {
    const std::string stack =
        npy({2, 1, 2, 3}, std::vector<float>{0, 3, 0, 4, 0, 0, 0, 0, 1, 0, 0, 0});
    EXPECT_EQ(jsonOf({"svd", stack})["singular_values"], Json::parse("[[[4, 3]], [[1, 0]]]"));
    EXPECT_EQ(result<float>("vt", {2, 1, 2, 3}).size(), 12U);
    EXPECT_TRUE(
        holds(run({"svd", stack, "--rank", "1"}).out, "singular values of the first matrix: 4\n"));
    EXPECT_TRUE(areNear(result<float>("s", {2, 1, 1}), {4, 1}, 1e-5));
}

TEST_P(Commands, ProductsOfMatricesAndVectors) {
    const std::string a = npy({2, 3}, std::vector<std::int16_t>{1, 2, 3, 4, 5, 6});
    EXPECT_EQ(jsonOf({"matmul", a, a, "--transpose-b"})["shape"], Json({2, 2}));
    EXPECT_EQ(result("product", {2, 2}), (Doubles{14, 32, 32, 77}));
    jsonOf({"matmul", a, npy({3}, std::vector<float>{1, 0, 1})});
    EXPECT_EQ(result("product", {2}), (Doubles{4, 10}));
    EXPECT_TRUE(refuses({"matmul", a, a}, "the first has 3 column(s), and the second 2 row(s)"));
    EXPECT_TRUE(refuses({"matmul", a}, "2 file(s)"));
}

TEST_P(Commands, FftThereAndBack) {
    const std::string column = file("volts\n1\n2\n3\n4\n5\n");
    EXPECT_EQ(jsonOf({"fft", column})["result_shape"], Json({5}));
    EXPECT_EQ(jsonOf({"fft", column, "--real"})["result_shape"], Json({3}));
    jsonOf({"fft", written("spectrum"), "--real", "--inverse", "--length", "5"});
    EXPECT_TRUE(areNear(result("signal", {5}), {1, 2, 3, 4, 5}));
    EXPECT_TRUE(refuses({"fft", written("spectrum"), "--real", "--inverse", "--length", "6"},
                        "4 or 5 points"));
    EXPECT_TRUE(
        refuses({"fft", written("spectrum"), "--real", "--inverse", "--dims", "2"}, "is 1-D"));

    jsonOf({"fft", file("1 2\n3 5\n"), "--dims", "1"});
    EXPECT_TRUE(areNear(result<std::complex<double>>("spectrum", {2, 2}), {3, -1, 8, -2}));
    EXPECT_TRUE(refuses({"fft", written("spectrum")}, "would overwrite"));
}

TEST(CommandLine, AwkwardFilesAreReadRightlyOrNotInSilence) {
    EXPECT_EQ(GpuLab::Testing::expectCases({"tensor_kernels", "", {}, {fftCommand()}}), 1U);
}

TEST_P(Commands, BadFilesAreNamedAndNothingIsWritten) {
    EXPECT_TRUE(refuses({"svd", npy({2, 1, 2, 1}, Doubles{1, 2, notANumber, 4})},
                        "f1: entry [1, 0, 0, 0] is NaN"));
    EXPECT_TRUE(refuses({"qr", file("1,2\n3,\n")}, "f2:2: column 2 is missing"));
    EXPECT_TRUE(refuses({"qr", npy({1, 1}, Pairs{1})}, "complex"));
    EXPECT_TRUE(refuses({"qr", npy({2}, Doubles{1, 2})}, "a matrix is 2-D"));
    EXPECT_TRUE(refuses({"fft", npy({1, 1, 1, 1}, Doubles{1})}, "--dims"));
    EXPECT_TRUE(refuses({"svd", file("1 2\n3 4\n"), "--rank", "3"}, "from 1 to 2"));
    const std::string huge = npy({2, 2}, Doubles(4, 1.5e308));
    for (const Flags& flags :
         {Flags{"qr", huge}, {"svd", huge}, {"fft", huge}, {"matmul", huge, huge}}) {
        EXPECT_TRUE(refuses(flags, "overflow"));
    }
    const std::string column = npy({1 << 20, 1}, std::vector<std::int8_t>(1 << 20));
    EXPECT_TRUE(refuses({"matmul", column, column, "--transpose-b"}, "memory", 3));
    EXPECT_FALSE(std::filesystem::exists(folder_.path("out")));
}

TEST_P(Commands, WithoutAFileTheKernelsSectionsRun) {
    const Json json = jsonOf({"svd", "-N", "3", "-r", "2", "--only", "LAPACK"});
    EXPECT_EQ(json["shape"], Json({3, 3}));
    EXPECT_TRUE(areNear(json["singular_values"].get<Doubles>(), {1, 0.50005, 1e-4}));
    EXPECT_EQ(json["rows"][0]["runs"], 2);
    EXPECT_TRUE(holds(json["libraries"], "kernel"));
    EXPECT_TRUE(refuses({"svd", "--rank", "2"}, "needs a FILE"));
    EXPECT_TRUE(refuses({"qr", "-N", "0"}, "at least 1"));
    EXPECT_TRUE(refuses({"qr", "-N", "1e5"}, "below 2^31"));
    EXPECT_TRUE(refuses({"fft", "-N", "1e7"}, "memory", 3));
}

TEST_P(Commands, AnEmptyMatrixHasNumPysEmptyFactors) {
    EXPECT_EQ(jsonOf({"qr", npy({0, 3}, Doubles{})})["residual"], 0);
    EXPECT_TRUE(result("q", {0, 0}).empty() && result("r", {0, 3}).empty());
    EXPECT_EQ(jsonOf({"svd", npy({2, 4, 0}, Doubles{})})["singular_values"],
              Json::parse("[[], []]"));
    EXPECT_TRUE(result("u", {2, 4, 0}).empty() && result("vt", {2, 0, 0}).empty());
    EXPECT_EQ(jsonOf({"svd", npy({0, 2, 2}, Doubles{})})["singular_values"], Json::array());
}

TEST_P(Commands, AFailedWriteLeavesAllTheOldFactors) {
    jsonOf({"svd", npy({1, 1}, Doubles{2})});
    std::filesystem::remove(written("vt"));
    std::filesystem::create_directory(written("vt"));
    EXPECT_TRUE(refuses({"svd", npy({1, 1}, Doubles{5})}, "cannot write " + written("vt")));
    EXPECT_EQ(result("s", {1}), Doubles{2});
}

} // namespace
} // namespace TensorKernels::Driver
