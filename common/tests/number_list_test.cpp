#include <bit>
#include <cmath>

#include <gpulab/error.h>
#include <gpulab/files/file.h>
#include <gpulab/files/npy.h>
#include <gpulab/files/number_list.h>
#include <gpulab/philox.h>
#include <gpulab/testing/testing.h>

namespace GpuLab::Files {
namespace {

using namespace std::string_literals;
using Ints = std::vector<std::int64_t>;
using Floats = std::vector<double>;

NumberList parseNumberList(const std::string& text, const std::string& name,
                           DecimalMark mark = DecimalMark::Detect) {
    return readNumberList({name, text}, {mark});
}

Values readList(const std::string& text, DecimalMark mark = DecimalMark::Detect) {
    return parseNumberList(text, "f", mark).values;
}

testing::AssertionResult isRefused(const std::string& text, const std::string& cause) {
    return Testing::throwsWith<InputError>([&] { readList(text); }, cause);
}

TEST(NumberList, ReadsAColumnHoweverItWasSaved) {
    const std::vector<std::string> texts{
        "3\n-1\n20\n",
        "3\r\n-1\r\n20",
        "3\r-1\r20\r",
        "```\n\xEF\xBC\x93\n-1\n20\n```\n",
        "A report\n\"\"\nvalue\n3\n-1\n20\n",
        "value\n3\n-1\n20\n",
        "\xEF\xBB\xBF\x33\n\xE2\x88\x92\x31\n+20\n",
        "\xFF\xFE\x33\0\n\0-\0\x31\0\n\0\x32\0\x30\0"s,
        "\0\x33\0\n\0-\0\x31\0\n\0\x32\0\x30"s,
        "Gr\xF6\xDF\x65\n3\n-1\n20\n",
        "2026 report\nmade by us, today\n\n\"weight, kg\"\n\"3\"\n\"-1\"\n\"20\"\n",
        "Weight, kg\n3\n-1\n20\n",
        "# note\n3 # first\n\n  -1\t\n;;\n// more\n020\n\n",
        "sep=;\nvalue;;\n3;;\n-1;;\n20;;\n",
        ",value,\n,3,\n,-1,\n,20,\n",
        "[\n  3,\n  -1,\n  20\n]\n",
    };
    for (const std::string& text : texts) {
        EXPECT_EQ(readList(text), Values(Ints{3, -1, 20})) << text;
    }
}

TEST(NumberList, ReadsARowWithAnySeparator) {
    for (const char* text :
         {"3,-1,20", "3, -1, 20,\n", "3;-1;20", "3\t-1\t20", " 3  -1 20\n", "[3, -1, 20]",
          "a,b,c\n3,-1,20\n", "values\n3,-1,20\n", "values,3,-1,20\n", R"("3","-1","20")"}) {
        EXPECT_EQ(readList(text), Values(Ints{3, -1, 20})) << text;
    }
    EXPECT_EQ(readList("100,200,300"), Values(Ints{100, 200, 300}));
    EXPECT_EQ(readList("value\n100,200,300"), Values(Ints{100, 200, 300}));
}

TEST(NumberList, FindsTheDecimalMark) {
    for (const char* text : {"1.5\n1234.25\n", "x\n1,5\n1234,25\n", "\"1,5\"\n\"1.234,25\"\n",
                             "1,5;1234,25", "1,5 1234,25", "1,5;\n1234,25;\n",
                             "1.5\n\"1,234.25\"\n", "15e-1\n1'234.25\n", "1.5d0\n1.23425D+03\n"}) {
        EXPECT_EQ(readList(text), Values(Floats{1.5, 1234.25})) << text;
    }
    EXPECT_EQ(readList("1.234\n"), Values(Floats{1.234}));
}

TEST(NumberList, AsksWhereACommaIsInDoubt) {
    EXPECT_TRUE(isRefused("1,5\n2,5\n", "f:1: \"1,5\" may be two cells or one number"));
    EXPECT_TRUE(isRefused("x,y\n1,5\n2,5\n", "f:2: "));
    EXPECT_TRUE(isRefused("1,5", "--decimal"));
    EXPECT_TRUE(isRefused("value\n1,5", "--decimal"));
    EXPECT_TRUE(isRefused("3;1.500", "--decimal"));
    EXPECT_TRUE(isRefused("x\n7\n1,234\n", "f:3: \"1,234\" may have decimals or thousands"));
    EXPECT_EQ(readList("1,5\n2,5\n", DecimalMark::Comma), Values(Floats{1.5, 2.5}));
    EXPECT_EQ(readList("1,5", DecimalMark::Point), Values(Ints{1, 5}));
    EXPECT_EQ(readList("x\n7\n1,234\n", DecimalMark::Point), Values(Ints{7, 1234}));
}

TEST(NumberList, NeverJoinsTwoColumnsOrSplitsOneNumber) {
    for (const char* text : {",value\n0,5\n1,7\n", "id,\n0,5\n1,7\n", "id,value\n1,200\n2,300\n",
                             "1,234,567\n2,345,678\n"}) {
        EXPECT_TRUE(isRefused(text, "is a row of a table")) << text;
        EXPECT_THROW(readList(text, DecimalMark::Comma), InputError) << text;
    }
    for (const char* text : {"1,000, 2,000", "1 000 000", "1,5, 2,5", "1,000,000"}) {
        EXPECT_TRUE(isRefused(text, "separators inside its numbers")) << text;
    }
    EXPECT_EQ(readList("001 002 010"), Values(Ints{1, 2, 10}));
    EXPECT_EQ(readList("Weight, kg\n1,5\n2\n", DecimalMark::Comma), Values(Floats{1.5, 2}));
}

TEST(NumberList, SaysWhatItSkipped) {
    const Account account = parseNumberList("A title\n\nx\n# note\n\u200B5\nx\n6\n", "f").account;
    EXPECT_EQ(account.skipped.counts, (std::array<std::uint64_t, 5>{1, 2, 1, 1, 0}));
    EXPECT_TRUE(
        Testing::holds(account.notes.at(0), "f:3: took \"x\" as the header, and skipped 1"));
}

TEST(NumberList, DropsAndCountsMissingCells) {
    for (const char* text :
         {"x\nNA\n1\n\"\"\n#N/A\nnan\n2\n", "NA,1,,null,NaN,2",
          "x\n#REF!\n1\n#NV\n#####\n#¡VALOR!\n2\n", "#REF!,1,#DIV/0!,#SPILL!,Err:502,2"}) {
        const NumberList list = parseNumberList(text, "f");
        EXPECT_EQ(list.values, Values(Ints{1, 2}));
        EXPECT_EQ(list.dropped, 4U);
    }
    EXPECT_EQ(readList(""), Values(Ints{}));
}

TEST(NumberList, NotesASkippedLineThatMayBeAGap) {
    for (const char* text : {"1\n#GETTING_DATA\n2\n", "1\n#Num!\n2\n", "1\n###\n2\n",
                             "########\n1\n2\n", "v\n-\n1\n2\n", "\"\"\n1\n2\n"}) {
        const NumberList list = parseNumberList(text, "f");
        EXPECT_EQ(list.values, Values(Ints{1, 2})) << text;
        EXPECT_EQ(list.dropped, 0U) << text;
        ASSERT_FALSE(list.account.notes.empty()) << text;
        EXPECT_TRUE(Testing::holds(list.account.notes.back(), "move up"));
    }
    EXPECT_TRUE(parseNumberList("1\n# checked\n2\n", "f").account.notes.empty());
}

TEST(NumberList, CountsAGapThatHasACause) {
    for (const char* text : {"1\n#N/A N/A\n2\n", "price\n#N/A Invalid Security\n1\n2\n"}) {
        const NumberList list = parseNumberList(text, "f");
        EXPECT_EQ(list.values, Values(Ints{1, 2})) << text;
        EXPECT_EQ(list.dropped, 1U) << text;
    }
}

TEST(NumberList, NeverReadsTheRestOfALongComment) {
    std::string text = "1 2 3 # was";
    for (int i = 0; i < 200'000; ++i) {
        text += " 7";
    }
    EXPECT_TRUE(isRefused(text + "\n", "a line of its own"));
}

TEST(NumberList, KeepsLargeIntegersExactOrRefuses) {
    EXPECT_EQ(readList("9007199254740993\n-9223372036854775808\n"),
              Values(Ints{9007199254740993, INT64_MIN}));
    EXPECT_EQ(readList("1\n18446744073709551615\n"),
              Values(std::vector<std::uint64_t>{1, UINT64_MAX}));
    EXPECT_EQ(readList("1\n-inf\n"), Values(Floats{1, -HUGE_VAL}));
    EXPECT_TRUE(isRefused("0.5\n9007199254740993\n", "f:2: \"9007199254740993\" would be rounded"));
    EXPECT_TRUE(isRefused("-1\n9223372036854775808\n", "f:2: no 64-bit integer type"));
    EXPECT_TRUE(isRefused("1\n1e999\n", "f:2: \"1e999\" is outside the range"));
}

TEST(NumberList, RefusesWithTheLineAndTheCause) {
    EXPECT_TRUE(isRefused("x\r\n1\r\n\r\n12 kg\r\n", "f:4: \"12 kg\" is not a number"));
    EXPECT_TRUE(isRefused("12 kg\n13\n", "f:1: \"12 kg\" is not a number"));
    EXPECT_TRUE(isRefused("price\n$5\n6\n", "f:2: \"$5\" is not a number"));
    EXPECT_TRUE(isRefused("x\nabout 12\n3\n", "f:2: \"about 12\" is not a number"));
    EXPECT_TRUE(isRefused("about 12,3,4\n", "f:1: \"about 12\" is not a number"));
    EXPECT_TRUE(isRefused("1\n2d6\n", "f:2: \"2d6\" is not a number"));
    EXPECT_TRUE(isRefused("3\n1,2,3\n", "is a row of a table"));
    EXPECT_TRUE(isRefused("1 2\n3 4\n", "f:1: \"1 2\" is a row of a table"));
    EXPECT_TRUE(isRefused("a\tb\n1\t\n\t2\n", "is a row of a table"));
    EXPECT_TRUE(isRefused("1.5\n\"2,5\"\n", "with a decimal point"));
    EXPECT_TRUE(isRefused("just\nwords\n", "found no numbers"));
    EXPECT_TRUE(isRefused("PK\3\4", "compressed"));
    EXPECT_TRUE(isRefused("\1\0\0\0\2\0\0\0"s, "binary"));
}

TEST(NumberList, ALongRowOrColumnGetsOneTypeForAllItsBlocks) {
    for (const std::string separator : {"\n", ", ", " "}) {
        std::string text = "values\n";
        Floats values;
        for (std::int64_t i = 0; i < 45'000; ++i) {
            values.push_back(static_cast<double>(i * 1'000'000'007 - 5));
            text += std::to_string(i * 1'000'000'007 - 5) + separator;
        }
        EXPECT_TRUE(readList(text) == Values(Ints(values.begin(), values.end())));
        values.push_back(0.5);
        EXPECT_TRUE(readList(text + "0.5\n") == Values(values));
        EXPECT_TRUE(isRefused(text + "7\n1 2\n", separator == "\n" ? "f:45003: " : "f:3: "));
    }
}

TEST(NumberList, TakesAnNpyVectorButNoMatrix) {
    EXPECT_EQ(readList(formatNpy({{2, 1}, Floats{1, 2}})), Values(Floats{1, 2}));
    EXPECT_TRUE(isRefused(formatNpy({{2, 2}, Floats{1, 2, 3, 4}}), "shape (2, 2)"));
    EXPECT_TRUE(isRefused(formatNpy({{1}, std::vector<std::complex<float>>(1)}), "complex"));
}

TEST(NumberList, TextOutputReadsBackBitForBit) {
    Floats values;
    for (std::uint64_t i = 0; values.size() < 2000; ++i) {
        const PhiloxBlock random = philox(2, 0, i);
        const auto value =
            std::bit_cast<double>(std::uint64_t{random.word[0]} << 32 | random.word[1]);
        if (!std::isnan(value)) {
            values.push_back(value);
        }
    }
    const Testing::TemporaryFolder folder;
    writeNumberList(folder.path("f.txt"), values);
    EXPECT_EQ(readList(readFile(folder.path("f.txt"))), Values(values));
}

TEST(NumberList, AnyTextIsReadOrRefusedByName) {
    const std::string alphabet = "0159.,;-e\"' \t\n\n\r#[]xNA\xC2\xA0\xFF";
    for (std::uint64_t trial = 0; trial < 2500; ++trial) {
        std::string text;
        for (std::uint64_t i = 0; i < trial % 14; ++i) {
            text += alphabet[philox(3, trial, i).word[0] % alphabet.size()];
        }
        try {
            EXPECT_LE(parseNumberList(text, "f").dropped, text.size());
        } catch (const InputError& error) {
            EXPECT_TRUE(std::string(error.what()).starts_with("f:")) << error.what();
        }
    }
}

} // namespace
} // namespace GpuLab::Files
