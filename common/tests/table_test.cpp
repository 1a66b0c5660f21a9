#include <cmath>

#include <fmt/format.h>

#include <gpulab/error.h>
#include <gpulab/files/npy.h>
#include <gpulab/files/table.h>
#include <gpulab/testing/testing.h>

namespace GpuLab::Files {
namespace {

using Testing::holds;
using Numbers = std::vector<std::vector<double>>;

constexpr double gap = -999; // Stands for NaN, which equals nothing.

struct Contents {
    Numbers numbers;
    std::vector<std::string> labels;
    std::vector<std::uint64_t> lines;
    std::string notes;
};

Contents read(const std::string& bytes, const std::vector<std::string>& columns = {"x", "y"},
              const TextOptions& options = {}, const std::string& label = "") {
    const auto table = Table::open({"t.csv", bytes}, options);
    Selection selection;
    for (const std::string& column : columns) {
        selection.numbers.push_back(table->find(column));
    }
    if (!label.empty()) {
        selection.label = table->find(label);
    }
    Contents all{Numbers(columns.size()), {}, {}, {}};
    table->read(selection, [&](const Rows& rows) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            for (const double value : rows.numbers[i]) {
                all.numbers[i].push_back(std::isnan(value) ? gap : value);
            }
        }
        for (const std::uint32_t number : rows.labels) {
            all.labels.push_back(number == Rows::noLabel ? "?" : table->labels().at(number));
        }
        for (const std::uint32_t line : rows.lines) {
            all.lines.push_back(rows.firstLine + line);
        }
    });
    for (const std::string& note : table->takeAccount().notes) {
        all.notes += note + "\n";
    }
    return all;
}

testing::AssertionResult refuses(const std::string& bytes, const std::string& message,
                                 const std::vector<std::string>& columns = {"1", "2"}) {
    return Testing::throwsWith<InputError>([&] { read(bytes, columns); }, message);
}

std::string asUtf16(const std::string& ascii) {
    std::string bytes = "\xFF\xFE";
    for (const char character : ascii) {
        bytes += {character, '\0'};
    }
    return bytes;
}

const Numbers usual{{1.5, 2, -3}, {1200, 0.25, 7}};

TEST(Table, ReadsEveryWayOfSavingTheSameRows) {
    for (const std::string& bytes : std::vector<std::string>{
             "x,y\n1.5,1200\n2,0.25\n-3,7\n",
             "x,y\r\n1.5,1200\r\n2,0.25\r\n-3,7",
             "\xEF\xBB\xBFx,y\r1.5,1.2e3\r2,.25\r-3.,+7\r\x1A",
             asUtf16("x\ty\r\n1.5\t1200\r\n2\t0.25\r\n-3\t7\r\n"),
             "X ; Y\n1,5;1.200\n2;0,25\n-3;7\n",
             "x;y\n1,5;1 200\n2;0,25\n\u22123;7\n",
             "x y\n1,5 1200\n2 0,25\n-3 7\n",
             "   x       y\n-----  -----\n  1.5   1200  \n    2 \t 0.25\n   -3      7\n",
             "\"x\",\"y\"\n\"1.5\",\"1,200\"\n\"2\",\"0.25\"\n\"-3\",\"7\"\n",
             "x,y\n\"1,5\",1.200\n2,\"0,25\"\n-3,7\n",
             "x, y,\n1.5, 1200,\n\n2 , 0.25,\n,,\n-3, 7,\n,,\n",
             "n,x,y\n,+1.5,+1200\n,+2,+2.5e-1\n\"\",\"\",\"\"\nFlat #2,-3,7 # ok\n",
             "     x     y\n0  1.5  1200\n1    2  0.25\n2   -3     7\n",
             "sep=;\nx;y\n1.5;1200\n2;0.25\n-3;7\n",
             "Report,\nRows,3\nMade,2024-01-05\n\nx,y\nm,kg\n1.5,1200\n2,0.25\n-3,7\n",
             "Data: y against x\n\nData: x y\n1.5 1200\n2 0.25\n-3 7\n",
             "Owner,Lab\nx,y\n1.5,1200\n2,0.25\n-3,7\n",
             "# by \"hand\n# x y\n1.5 1200 # first\n# note\n2 0.25\n-3 7\n",
             "```csv\nx,y\n1.5,1200 # first\n2,0.25\n-3,7\n```\n",
             "| x | y |\n|---|---|\n| 1.5 | 1200 |\n| 2 | 0.25 |\n| -3 | 7 |\n",
             "\"x\" \"y\"\n\"1\" 1.5 1200\n\"2\" 2 0.25\n\"3\" -3 7\n",
             "note,y,x\n\"a, \"\"b\"\"\n9,9\",1200,1.5\n5\" disk,0.25,2\nFlat #2,7,-3\n",
             "x,y,note\n1.5,1200\n2,0.25,odd; but 3;4\n-3,7\n",
             "H\xF6he,x,y\n\xE4,1.5,1200\nb,2,0.25\nc,-3,7\n",
             "name\tx\ty\nrun 1\t1.5\t1200\nrun 2\t2\t0.25\nrun 3\t-3\t7\n",
         }) {
        EXPECT_EQ(read(bytes).numbers, usual) << bytes;
    }
}

TEST(Table, WithoutAHeaderLosesNoRow) {
    for (const char* bytes :
         {"1.5,1200\n2,0.25\n-3,7\n", "1,5;1200\n2;0,25\n-3;7\n", "1,5 1200\n2 0,25\n-3 7\n",
          "My results\n\n1.5\t1200\n2\t0.25\n-3\t7", "3\n1.5 1200\n2 0.25\n-3 7\n"}) {
        EXPECT_EQ(read(bytes, {"1", "2"}).numbers, usual) << bytes;
    }
    EXPECT_EQ(read("a,1,\nb,2,3\n", {"2", "3"}).numbers, (Numbers{{1, 2}, {gap, 3}}));
    EXPECT_EQ(read("Run 1,100,200\nRun 2,300,400\n", {"2", "3"}).numbers,
              (Numbers{{100, 300}, {200, 400}}));
}

TEST(Table, KnowsHeadersThatHoldNumbers) {
    const Numbers two{{5, 7}, {6, 8}};
    EXPECT_EQ(read(",0,1\n0,5,6\n1,7,8\n", {"2", "3"}).numbers, two);
    EXPECT_EQ(read("country,2019,2020\na,5,6\nb,7,8\n", {"2019", "2020"}).numbers, two);
    EXPECT_EQ(read("Sensor 1,Sensor 2\n5,6\n7,8\n", {"sensor_1", "2"}).numbers, two);
    EXPECT_EQ(read("10,20\n5,6\n7,8\n", {"10", "20"}, {.headerLine = 1}).numbers, two);
    EXPECT_TRUE(holds(read("0,1\n5,6\n", {"1", "2"}).notes, "as the first row of data"));
}

TEST(Table, MissingCellsAreNanAndRowsKnowTheirLines) {
    const Contents found = read("x,y\nNA,1\n\n2,\n# note\n3,n/a\n#N/A,4\n5,6\nnan,NaN\n7,\"\"\n");
    EXPECT_EQ(found.numbers, (Numbers{{gap, 2, 3, gap, 5, gap, 7}, {1, gap, gap, 4, 6, gap, gap}}));
    EXPECT_EQ(found.lines, (std::vector<std::uint64_t>{2, 4, 6, 7, 8, 9, 10}));
}

// The days are from Python's datetime.
TEST(Table, DatesAreDaysSince1970) {
    for (const char* date : {"2024-01-31", "2024/1/31", "31.01.2024", "31/01/2024", "1/31/2024",
                             "31 Jan 2024", "31-JAN-2024", "\"January 31, 2024\"",
                             "2024-01-31T02:00:00+02:00", "2024-01-31 12:00 AM"}) {
        const Contents found = read(fmt::format("x,y\n{0},1\n{0},2\n", date));
        EXPECT_EQ(found.numbers[0], std::vector<double>(2, 19753)) << date;
        EXPECT_TRUE(holds(found.notes, "days since 1970-01-01"));
    }
    EXPECT_EQ(read("x,y\n1967-07,1\n2024-02-29 18:00:00,2\n1969-12-31T12:00:00.0Z,3\n").numbers[0],
              (std::vector<double>{-915, 19782.75, -0.5}));
    EXPECT_EQ(read("x,y\n02/01/1970,1\n13/01/1970,2\n").numbers[0], (std::vector<double>{1, 12}));
    EXPECT_EQ(
        read("x,y\n02/01/1970,1\n", {"x"}, {.dateOrder = DateOrder::MonthFirst}).numbers[0][0], 31);
}

TEST(Table, WhatIsAmbiguousNamesTheFlagThatSettlesIt) {
    EXPECT_TRUE(refuses("x,y\n01/02/2024,1\n02/02/2024,2\n",
                        "t.csv:2: column \"x\" holds \"01/02/2024\", which may have the day or the "
                        "month first; pass --dates"));
    EXPECT_TRUE(refuses("x;y\n1;1.234\n2;2.345\n", "pass --decimal"));
    EXPECT_TRUE(refuses("x,y\n1,\"1,234\"\n", "pass --decimal"));
    EXPECT_TRUE(refuses("x,y,list\n1,1.200,\"1,2\"\n", "pass --decimal"));
    EXPECT_TRUE(refuses("x\ty\n1\t1.200\n2\t950\n", "pass --decimal"));
    EXPECT_EQ(read("x;y\n1;1.234\n", {"y"}, {.mark = DecimalMark::Comma}).numbers[0][0], 1234);
    EXPECT_EQ(read("x;y;z\n1;1.234;0,5\n", {"y"}).numbers[0][0], 1234);
    EXPECT_EQ(read("x,y\n1,1.234\n", {"y"}).numbers[0][0], 1.234);
}

TEST(Table, WhatIsBrokenNamesTheLineAndTheCause) {
    EXPECT_TRUE(refuses("x,y\n1,2\n3,12 kg\n",
                        "t.csv:3: column \"y\" holds \"12 kg\", which is not a number"));
    EXPECT_TRUE(refuses("x,y\nabout 5,6\n1,2\n3,4\n", "t.csv:2: column \"x\" holds \"about 5\""));
    EXPECT_TRUE(refuses("x,y\nlost,6\n1,2\n3,4\n", "t.csv:2: column \"x\" holds \"lost\""));
    EXPECT_TRUE(refuses("a,-,-\nb,1,2\n", "t.csv:1: column 2 holds \"-\"", {"2", "3"}));
    EXPECT_TRUE(refuses("5 kg,6\n1,2\n3,4\n", "t.csv:1: column 1 holds \"5 kg\""));
    EXPECT_TRUE(
        refuses("x,y\n1,2\n3,4\n5\n", "t.csv:4: \"5\" has 1 cell(s), and the header has 2"));
    EXPECT_TRUE(refuses("x,y\n1,2\n3,4\n5,1,200\n", "t.csv:4: \"5,1,200\" has 3 cell(s)"));
    EXPECT_TRUE(refuses("x,y\n1,5,2\n3,5,4\n", "has 3 cell(s), and the header has 2"));
    EXPECT_TRUE(refuses("1 2 3\n4 5 6\n7 9\n", "t.csv:3: \"7 9\" has 2 cell(s)"));
    EXPECT_TRUE(refuses("x,y,z\n1,2,a\n3,4,\"b\n5,6,c\n", "t.csv:3: a quote is not closed"));
    EXPECT_TRUE(refuses("x,y,z\n1,2,a\n3,4,\"b\n5,6,\"c\"\n", "t.csv:3: a quote is not closed"));
    EXPECT_TRUE(refuses("x;y\n1,5;2\n2.5;3\n", "in a file with a decimal comma"));
    EXPECT_TRUE(refuses("x,y\n2024-01-01,2\n5,3\n", "holds \"5\" among dates"));
    EXPECT_TRUE(refuses("x,y\n2023-02-28,2\n2023-02-29,3\n",
                        "t.csv:3: column \"x\" holds \"2023-02-29\", which is not a date"));
    EXPECT_TRUE(refuses("x,y\n1,2\n3,6\xFF" + std::string("5\n"), "not a number"));
    EXPECT_TRUE(refuses("x,y\n1,2\n3,+-4\n", "not a number"));
    EXPECT_TRUE(refuses("x,y\n1,2\n3,1e999\n", "outside the range"));
    EXPECT_TRUE(refuses("x,y\n", "found no rows of numbers"));
    EXPECT_TRUE(refuses("1\n2\n", "a table needs two columns"));
    EXPECT_TRUE(refuses("", "the file is empty"));
    EXPECT_TRUE(refuses("PK\3\4....", "compressed"));
    EXPECT_TRUE(refuses(std::string(64, '\1'), "binary"));
    EXPECT_TRUE(refuses("height,weight\n1,2\n", "it has: height, weight", {"hieght"}));
    EXPECT_TRUE(refuses("a,a\n1,2\n", "both named", {"a"}));
}

TEST(Table, ARowOfTotalsIsSkippedOnlyIfItIsOne) {
    const Contents summed = read("shop,x,y\na,1,2\nb,3,4\nTotal,4,6\n");
    EXPECT_EQ(summed.numbers, (Numbers{{1, 3}, {2, 4}}));
    EXPECT_TRUE(holds(summed.notes, "t.csv:4: this row sums up the others"));
    for (const char* ending : {"Total,7,15\n\nSource: a survey,,\n", ",7,15\n", "All,7,15\r\n",
                               "Mean,2.33,5\nSD,1.5,3.6\n"}) {
        EXPECT_EQ(read(std::string("n,x,y\na,1,2\nb,2,4\nc,4,9\n") + ending).lines.size(), 3U)
            << ending;
    }
    const Contents named = read("firm,x,y\na,1,2\nb,3,4\nTotal,9,9\n");
    EXPECT_EQ(named.lines.size(), 3U);
    EXPECT_TRUE(holds(named.notes, "was read as data"));
    EXPECT_EQ(read("x,y,z\n2019,10,Good\n2020,14,Poor\n2021,12,Average\n").lines.size(), 3U);
    EXPECT_EQ(read("z,x,y\nGood,2019,10\nPoor,2020,14\nAverage,2021,40\n").lines.size(), 3U);

    std::string longer = "shop,x,y\n";
    for (int row = 0; row < 7000; ++row) {
        longer += std::string(100, 'a') + ",1,2\n";
    }
    EXPECT_EQ(read(longer + "Total,7000,14000\n").lines.size(), 7000U);
    EXPECT_TRUE(holds(read("n,x,y\na,1,2\nEast total,1,2\nb,3,4\n").notes, "t.csv:3: the row"));
}

TEST(Table, ARowOfMeansIsSkippedOrNotedWhateverFollowsIt) {
    const std::string rows = "who,x,y\na,1,2\nb,2,4\nc,3,9\nMean,2,5\n";
    EXPECT_EQ(read(rows + "Std Dev,1,3.6\nCount,3,3\n").numbers[0], (std::vector{1.0, 2.0, 3.0}));
    EXPECT_TRUE(holds(read(rows + "Skew,0,1.2\n").notes, "t.csv:5: the row \"Mean\" was read as"));
}

TEST(Table, TheFlagOrdersDatesWithDotsToo) {
    const std::string text = "x,y\n01.02.1970,1\n";
    EXPECT_EQ(read(text).numbers[0], std::vector{31.0});
    EXPECT_EQ(read(text + "01.31.1970,2\n", {"x"}, {.dateOrder = DateOrder::MonthFirst}).numbers[0],
              (std::vector{1.0, 30.0}));
}

TEST(Table, AnErrorWithItsCauseIsAMissingCell) {
    EXPECT_EQ(read("x,y\n1,#N/A N/A\n#N/A Invalid Security,2\n#N/A is a gap\n3,4\n").numbers,
              (Numbers{{1, gap, 3}, {gap, 2, 4}}));
}

TEST(Table, RowsHiddenByACommentMarkOrAQuoteAreNoted) {
    const std::string colours = "c,x,y\n#ff0000,1,2\nred,2,9\n% fat,3,6\n";
    EXPECT_TRUE(holds(read(colours).notes, "t.csv:2: skipped 2 comment line(s)"));
    EXPECT_EQ(read(colours, {"x"}, {.hasComments = false}).numbers, (Numbers{{1, 2, 3}}));
    EXPECT_TRUE(refuses("c,x,y\n#1,1,2\n#2,2,9\n", "--no-comments"));
    EXPECT_TRUE(holds(read("n,x,y\n\"a,1,2\nb,2,4\nc\",4,8\nd,5,9\n").notes, "takes in 3 lines"));
}

TEST(Table, SpellingsOfALabelAreOneLabel) {
    const Contents found = read(
        "g,x\nCaf\xC3\xA9,1\n Cafe\xCC\x81 ,2\n\"Caf\xE9\",3\nNone,4\nNA,5\n,6\n", {"x"}, {}, "G");
    EXPECT_EQ(read("x,g\n1,a\n2,a # checked\n3,No #2\n", {"x"}, {}, "g").labels,
              (std::vector<std::string>{"a", "a", "No #2"}));
    EXPECT_EQ(read("g,x\n\"NA\",1\nNA,2\n", {"x"}, {}, "g").labels,
              (std::vector<std::string>{"NA", "?"}));
    EXPECT_EQ(read("GRÖSSE,y\n1,2\n", {"größe"}).numbers, (Numbers{{1}}));
    const std::string cafe = "Caf\xC3\xA9";
    EXPECT_EQ(found.labels, (std::vector<std::string>{cafe, cafe, cafe, "None", "?", "?"}));
}

// Line ends, quoted line ends and UTF-16 characters all fall across the edges of the blocks.
TEST(Table, ALongFileReadsTheSameAcrossBlocks) {
    constexpr std::size_t rows = 12'000;
    std::string text = "x,note,y\r\n";
    const std::string note = "\"" + std::string(250, 'b') + "\r\n1,c\"";
    Numbers expected(2);
    for (std::size_t i = 0; i < rows; ++i) {
        text += fmt::format("{},{},{}.5\r\n", i, i % 2 == 0 ? "a" : note, i % 7);
        expected[0].push_back(static_cast<double>(i));
        expected[1].push_back(static_cast<double>(i % 7) + 0.5);
    }
    for (const std::string& bytes : {text, asUtf16(text)}) {
        const Contents found = read(bytes);
        EXPECT_TRUE(found.numbers == expected);
        EXPECT_EQ(found.lines.back(), rows + rows / 2);
    }
    EXPECT_TRUE(refuses(text + "1,a,b\r\n", "t.csv:18002: ", {"y"}));
}

TEST(Table, ReadsNpyInEitherOrderAndAsTwoRows) {
    const std::string byRow = formatNpy({{3, 2}, std::vector<float>{1.5, 1200, 2, 0.25, -3, 7}});
    const std::string twoRows = formatNpy({{2, 3}, std::vector<double>{1.5, 2, -3, 1200, 0.25, 7}});
    std::string byColumn = twoRows;
    byColumn.replace(byColumn.find("False"), 5, "True ")
        .replace(byColumn.find("(2, 3)"), 6, "(3, 2)");
    for (const std::string& bytes : {byRow, twoRows, byColumn}) {
        EXPECT_EQ(read(bytes, {"1", "2"}).numbers, usual);
    }
    const Testing::TemporaryFolder folder;
    Numbers fromDisk;
    Table::open(InputFile(folder.write("t.npy", byColumn)))->read({{0, 1}}, [&](Rows& rows) {
        fromDisk = rows.numbers;
    });
    EXPECT_EQ(fromDisk, usual);
    EXPECT_EQ(read(byRow, {"2"}, {}, "1").labels, (std::vector<std::string>{"1.5", "2", "-3"}));
    EXPECT_TRUE(refuses(byRow.substr(0, byRow.size() - 1), "cut short"));
    EXPECT_TRUE(refuses(formatNpy({{2}, std::vector<float>{1, 2}}), "a table has two dimensions"));
    EXPECT_TRUE(refuses(formatNpy({{1, 1}, std::vector<std::complex<float>>(1)}), "complex"));
}

TEST(Table, SkipsAShoutedCommentAndNotesLostDecimals) {
    const auto notesOnTimes = [](const std::string& time) {
        const auto table =
            Table::open({"f", "t,y\n1.5,1\n#TODO!\n#WHY? see below\n" + time + ",2\n"});
        table->read({{0, 1}},
                    [](Rows& rows) { EXPECT_EQ(rows.numbers[1], (std::vector{1.0, 2.0})); });
        return table->takeAccount().notes;
    };
    for (const char* time : {"1700000000.000000201", "1700000000000000001.0"}) {
        EXPECT_TRUE(Testing::holds(notesOnTimes(time).at(0), "was rounded"));
    }
    for (const char* time :
         {"1700000000.100000000", "1700000000000000000.0", "0.12345678901234567890"}) {
        EXPECT_TRUE(notesOnTimes(time).empty()) << time;
    }
}

} // namespace
} // namespace GpuLab::Files
