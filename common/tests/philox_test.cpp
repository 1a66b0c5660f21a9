#include <array>
#include <fstream>

#include <gpulab/philox.h>
#include <gpulab/testing/testing.h>

namespace GpuLab {
namespace {

using Words = std::array<std::uint32_t, 4>;

Words wordsOf(const PhiloxBlock& block) {
    return std::to_array(block.word);
}

TEST(Philox, MatchesThePublishedKnownAnswers) {
    const auto path = Testing::dataFile("rng/philox4x32-10_kat.txt");
    if (!path) {
        GTEST_SKIP() << "GPULAB_DATA_DIR is not set";
    }
    std::ifstream file(*path);
    int answers = 0;
    for (std::string name, rounds; file >> name >> rounds >> std::hex; ++answers) {
        PhiloxBlock counter{};
        PhiloxKey key{};
        Words expected{};
        file >> counter.word[0] >> counter.word[1] >> counter.word[2] >> counter.word[3] >>
            key.word[0] >> key.word[1] >> expected[0] >> expected[1] >> expected[2] >> expected[3];
        EXPECT_EQ(wordsOf(philox(counter, key)), expected);
    }
    EXPECT_EQ(answers, 3);
}

// C++26 requires this of the 10000th number of a default std::philox4x32.
TEST(Philox, MatchesTheCppStandard) {
    EXPECT_EQ(philox(20111115, 0, 9999 / 4).word[9999 % 4], 1955073260U);
}

TEST(Philox, UsesAllBitsOfSeedStreamAndIndex) {
    EXPECT_EQ(wordsOf(philox(0x0000000200000001, 0x0000000600000005, 0x0000000400000003)),
              wordsOf(philox({{3, 4, 5, 6}}, {{1, 2}})));
}

} // namespace
} // namespace GpuLab
