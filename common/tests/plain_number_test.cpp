#include "files/table/plain_number.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <gpulab/philox.h>

namespace GpuLab::Files {
namespace {

void expectAsFromChars(const std::string& number) {
    double expected = 0;
    ASSERT_EQ(std::from_chars(number.data(), number.data() + number.size(), expected).ec,
              std::errc{});
    for (const char mark : {'.', ','}) {
        std::string line = number + "\n" + std::string(32, '7');
        std::ranges::replace(line, '.', mark);
        double value = 0;
        const char* end =
            readPlainNumber(line.data(), line.data() + number.size() + 1, mark, value);
        ASSERT_EQ(end, line.data() + number.size()) << line;
        ASSERT_EQ(std::bit_cast<std::uint64_t>(value), std::bit_cast<std::uint64_t>(expected))
            << line;
    }
}

TEST(PlainNumber, GivesTheBitsOfFromCharsForAnyDigits) {
    for (std::uint64_t i = 0; i < 60'000 && !HasFailure(); ++i) {
        const PhiloxBlock random = philox(565, 0, i);
        std::string number = fmt::format("{:010}{:010}{}", random.word[0], random.word[1], i % 10);
        number.erase(0, random.word[2] % number.size());
        if (i % 5 != 0) {
            number.insert(random.word[3] % (number.size() + 1), ".");
        }
        const std::string exponent = i % 3 == 0 ? fmt::format("e{:+03}", int(i / 3 % 61) - 30) : "";
        expectAsFromChars(fmt::format("{}{}{}", i % 2 == 0 ? "-" : "", number, exponent));
    }
}

TEST(PlainNumber, RoundsTiesToEven) {
    for (std::uint64_t i = 0; i < 2000; ++i) {
        expectAsFromChars(std::to_string((std::uint64_t{1} << 53) + i));
        expectAsFromChars(std::to_string((std::uint64_t{1} << 63) + 1023 * i));
        expectAsFromChars(fmt::format("{}.5", (std::uint64_t{1} << 52) + i));
        expectAsFromChars(fmt::format("{}.{}5", (std::uint64_t{1} << 51) + i, i % 2 == 0 ? 2 : 7));
    }
    for (const char* edge : {"0", "-0", "-0.0", "0e5", "1e308", "5e-324", "9999999999999999999"}) {
        expectAsFromChars(edge);
    }
}

} // namespace
} // namespace GpuLab::Files
