#include <gpulab/error.h>
#include <gpulab/files/array_file.h>
#include <gpulab/files/npy.h>
#include <gpulab/testing/testing.h>

namespace GpuLab::Files {
namespace {

ArrayFile readArray(const std::string& bytes, const TextOptions& options = {},
                    bool hasRowNames = false) {
    return readArrayFile({"a", bytes}, options, hasRowNames);
}

template <class T>
void expectArray(const std::string& bytes, const std::vector<std::size_t>& shape,
                 const std::vector<T>& values) {
    const Array array = readArray(bytes).array;
    EXPECT_EQ(array.shape, shape) << bytes.substr(0, 40);
    EXPECT_TRUE(array.values == Values(values)) << bytes.substr(0, 40);
}

TEST(ArrayFile, ALargeNpyIsReadInPiecesInEitherOrder) {
    const std::vector<std::size_t> shape{70, 1, 90, 110};
    std::vector<std::int32_t> inC(std::size_t{70} * 90 * 110);
    std::vector<std::int32_t> inFortran(inC.size());
    for (std::size_t i = 0; i < inC.size(); ++i) {
        inC[i] = inFortran[i / 9900 + 70 * (i / 110 % 90 + 90 * (i % 110))] =
            static_cast<std::int32_t>(i);
    }
    expectArray(formatNpy({shape, inC}), shape, inC);
    std::string bytes = formatNpy({shape, inFortran});
    expectArray(bytes.replace(bytes.find("False"), 5, "True "), shape, inC);
    bytes.pop_back();
    EXPECT_TRUE(Testing::throwsWith<InputError>([&] { readArray(bytes); }, "cut short"));
}

TEST(ArrayFile, AMatrixLosesItsLabels) {
    for (const char* text :
         {"1 2\n3 4\n", "a,b,note\n1,2\n3,4,odd\n", "a,b\n1,2\n3,4", ",a,b\n0,1,2\n1,3,4\n",
          "1,0;2;x\r\n3;4;y\r\n", "\"\",\"a\",\"b\"\n\"1\",1,2\n\"2\",3,4\n"}) {
        expectArray<double>(text, {2, 2}, {1, 2, 3, 4});
    }
    EXPECT_TRUE(Testing::holds(readArray("who,a,b\nx,1,2\ny,3,4\n").account.notes.back(),
                               "which holds labels"));
}

TEST(ArrayFile, ARowAColumnAndAnArrayKeepTheirShapes) {
    expectArray<double>("1,2,3\n", {1, 3}, {1, 2, 3});
    expectArray<double>("volts\n1.5\n2\n", {2, 1}, {1.5, 2});
    expectArray<float>(formatNpy({{1, 2, 1}, std::vector<float>{1, 2}}), {1, 2, 1}, {1, 2});
}

TEST(ArrayFile, NumbersThatMayBeNamesAreNotedAndCanBeLeftOut) {
    using Shape = std::vector<std::size_t>;
    const char* const numbered = "id,a\n1,7\n2,9\n3,8\n";
    EXPECT_TRUE(Testing::holds(readArray(numbered).account.notes.at(0), "--row-names"));
    EXPECT_EQ(readArray(numbered, {}, true).array.shape, (Shape{3, 1}));
    EXPECT_TRUE(Testing::holds(readArray("0,1,2\n5,6,7\n").account.notes.at(0), "--header"));
    EXPECT_EQ(readArray("0\r\n5\r\n6\r\n", {.headerLine = 1}).array.shape, (Shape{2, 1}));
    EXPECT_EQ(readArray(",0\n0,1.5\n1,2.5\n", {.headerLine = 1}).array.shape, (Shape{2, 1}));
    EXPECT_TRUE(Testing::holds(readArray("5,2\n,\n3,4\n").account.notes.at(0),
                               "a:2: blank or empty lines"));
}

TEST(ArrayFile, AGapOrARoundedIntegerInAColumnIsNoted) {
    EXPECT_TRUE(Testing::holds(readArray("1\n\n3\n").account.notes.at(0), "a:2: a blank line"));
    EXPECT_TRUE(readArray("1\n3\n\n").account.notes.empty());
    EXPECT_TRUE(Testing::holds(readArray("9007199254740993\n1\n").account.notes.at(0), "rounded"));
}

TEST(ArrayFile, ALongColumnIsReadWhole) {
    constexpr std::size_t rows = 120'000;
    std::string text;
    std::string wide = "\xFF\xFE";
    for (std::size_t i = 0; i < rows; ++i) {
        text += "2.5\r\n";
    }
    for (const char letter : text) {
        wide += {letter, '\0'};
    }
    expectArray(text, {rows, 1}, std::vector<double>(rows, 2.5));
    expectArray(wide, {rows, 1}, std::vector<double>(rows, 2.5));
}

TEST(ArrayFile, EveryEntryIsNeeded) {
    const auto refuses = [](const char* text, const char* cause) {
        return Testing::throwsWith<InputError>([&] { readArray(text); }, cause);
    };
    EXPECT_TRUE(refuses("1,2\n3,NA\n", "a:2: column 2 is missing"));
    EXPECT_TRUE(refuses("1\nNA\n3\n", "a:2: the value is missing"));
    EXPECT_TRUE(refuses("x\n1\n2\n3x\n4\n", "a:4"));
    EXPECT_TRUE(refuses(",0\n0,1.5\n1,2.5\n", "--header"));
    EXPECT_TRUE(
        refuses("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 5\n", "Matrix Market"));
    EXPECT_TRUE(refuses("1,2,3\n4,5\n6,7,8\n", "a:2"));
    EXPECT_TRUE(refuses("1,x,3\n4,y,6\n", "a:1"));
}

} // namespace
} // namespace GpuLab::Files
