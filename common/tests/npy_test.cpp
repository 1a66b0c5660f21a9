#include <algorithm>
#include <cmath>

#include <gpulab/error.h>
#include <gpulab/files/file.h>
#include <gpulab/files/npy.h>
#include <gpulab/philox.h>
#include <gpulab/testing/testing.h>

namespace GpuLab::Files {
namespace {

using namespace std::string_literals;
using Testing::throwsWith;
using Shape = std::vector<std::size_t>;

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                const std::string& fortran = "False") {
    const std::string header =
        "{'descr': " + type + ", 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
    return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

template <class T>
std::vector<T> valuesOf(const std::string& bytes) {
    return std::get<std::vector<T>>(parseNpy(bytes, "f.npy").values);
}

testing::AssertionResult isRefusedAsNpy(const std::string& bytes, const std::string& cause) {
    return throwsWith<InputError>([&] { parseNpy(bytes, "f.npy"); }, cause);
}

TEST(Npy, ReadsEitherByteOrder) {
    EXPECT_EQ(valuesOf<std::int16_t>(npy("'<i2'", "(2,)", "\1\2\xFE\xFF")),
              (std::vector<std::int16_t>{513, -2}));
    EXPECT_EQ(valuesOf<std::int16_t>(npy("'>i2'", "(2,)", "\1\2\xFF\xFE")),
              (std::vector<std::int16_t>{258, -2}));
    EXPECT_EQ(valuesOf<std::complex<float>>(npy("'>c8'", "()", "\x3F\x80\0\0\xC0\0\0\0"s)).at(0),
              std::complex(1.0F, -2.0F));
}

TEST(Npy, TurnsFortranOrderIntoC) {
    EXPECT_EQ(valuesOf<std::uint8_t>(npy("'|u1'", "(2, 1, 3)", "\1\4\2\5\3\6", "True")),
              (std::vector<std::uint8_t>{1, 2, 3, 4, 5, 6}));
}

TEST(Npy, WidensBoolAndHalf) {
    EXPECT_EQ(valuesOf<std::uint8_t>(npy("'|b1'", "(2,)", "\1\0"s)),
              (std::vector<std::uint8_t>{1, 0}));
    EXPECT_EQ(valuesOf<float>(npy("'>f2'", "(4,)", "\xC1\0\x7B\xFF\0\1\xFC\0"s)),
              (std::vector<float>{-2.5F, 65504, 0x1p-24F, -HUGE_VALF}));
}

TEST(Npy, ReadsVersionTwo) {
    std::string bytes = npy("'|i1'", "(1L,)", "\7");
    bytes[6] = 2;
    EXPECT_EQ(valuesOf<std::int8_t>(bytes.insert(10, 2, '\0')).at(0), 7);
}

TEST(Npy, WritesWhatNumPyWrites) {
    const std::string header = "{'descr': '<i4', 'fortran_order': False, 'shape': (2,), }";
    EXPECT_EQ(formatNpy({{2}, std::vector<std::int32_t>{1, -1}}),
              "\x93NUMPY\1\0v\0"s + header + std::string(117 - header.size(), ' ') +
                  "\n\1\0\0\0\xFF\xFF\xFF\xFF"s);
    EXPECT_EQ(parseNpy(formatNpy({{0, 3}, std::vector<double>{}}), "f").shape, (Shape{0, 3}));
}

TEST(Npy, RefusesWhatIsBrokenWithItsCause) {
    EXPECT_TRUE(isRefusedAsNpy(npy("'<f8'", "(1000000000000,)", "12345678"), "cut short"));
    EXPECT_TRUE(isRefusedAsNpy(npy("'<f8'", "(4294967296, 4294967296)", ""), "over 2^64"));
    EXPECT_TRUE(isRefusedAsNpy(npy("'|u1'", "(1,)", "12"), "several arrays"));
    EXPECT_TRUE(isRefusedAsNpy(npy("'|O'", "(1,)", "1"), "type is \"|O\""));
    EXPECT_TRUE(isRefusedAsNpy(npy("[('a', '<i4')]", "(1,)", "1234"), "records"));
    EXPECT_TRUE(isRefusedAsNpy(npy("'|u1'", "(-1,)", ""), "shape"));
}

TEST(Npy, ADamagedFileIsRefusedOrKeepsItsSize) {
    const std::string good = npy("'<i2'", "(2, 2)", "12345678", "True");
    for (std::size_t size = 0; size < good.size(); ++size) {
        EXPECT_TRUE(isRefusedAsNpy(good.substr(0, size), "f.npy: ")) << size;
    }
    for (std::uint64_t trial = 0; trial < 3000; ++trial) {
        const PhiloxBlock random = philox(1, 0, trial);
        std::string bytes = good;
        bytes[random.word[0] % bytes.size()] = static_cast<char>(random.word[1]);
        try {
            const Array array = parseNpy(bytes, "f.npy");
            EXPECT_EQ(std::visit([](const auto& values) { return values.size(); }, array.values),
                      4U);
        } catch (const InputError& error) {
            EXPECT_TRUE(Testing::holds(error.what(), "f.npy: "));
        }
    }
}

// The values are NumPy's.
TEST(Npy, ReadsARealFortranOrderTensor) {
    const auto path = Testing::dataFile("tensors/Kinetic.npy");
    if (!path) {
        GTEST_SKIP() << "GPULAB_DATA_DIR is not set";
    }
    const Array array = parseNpy(readFile(*path), *path);
    ASSERT_EQ(array.shape, (Shape{64, 12, 10, 60}));
    EXPECT_EQ(std::get<std::vector<double>>(array.values).at(((5 * 12 + 4) * 10 + 3) * 60 + 2),
              212.33333333333334);
}

} // namespace
} // namespace GpuLab::Files
