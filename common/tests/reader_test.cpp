// What holds for every view: .gz, any dialect, any number of threads.
#include <fstream>
#include <numeric>
#include <set>

#include <fmt/format.h>
#include <zlib.h>

#include <gpulab/detail/parallel.h>
#include <gpulab/error.h>
#include <gpulab/files/graph.h>
#include <gpulab/files/number_list.h>
#include <gpulab/files/table.h>
#include <gpulab/philox.h>
#include <gpulab/testing/testing.h>

namespace GpuLab::Files {
namespace {

using Cells = std::vector<std::vector<std::string>>;

std::uint64_t totalOf(const SkippedLines& skipped) {
    return std::accumulate(skipped.counts.begin(), skipped.counts.end(), std::uint64_t{0});
}

// Writes rows in a dialect that its seed chooses.
class RandomWriter {
public:
    explicit RandomWriter(std::uint64_t seed) : seed_(seed) {}

    std::size_t below(std::size_t count) { return philox(18, seed_, draws_++).word[0] % count; }
    bool oneIn(std::size_t count) { return below(count) == 0; }
    std::string oneOf(const std::vector<std::string>& texts) { return texts[below(texts.size())]; }

    std::string number(double value) {
        std::string text = usesExponent_ ? fmt::format("{:.16e}", value) : fmt::format("{}", value);
        std::ranges::replace(text, '.', usesComma_ ? ',' : '.');
        return text;
    }

    // The first row is the header, if there is one.
    std::string write(const Cells& rows, bool hasHeader, bool mayHaveTitle = true) {
        std::string text = oneIn(6) ? "\xEF\xBB\xBF" : "";
        const auto addLine = [&](const std::string& line) {
            text += line + lineEnd_;
            ++lines;
        };
        if (mayHaveTitle && oneIn(4)) {
            addLine(oneOf({"Report", "# made by hand, today", "Results of the survey"}));
            addLine("");
        }
        for (const std::vector<std::string>& row : rows) {
            const bool isTop = &row == rows.data();
            if (!isTop && oneIn(12)) {
                addLine(hasHeader && oneIn(3) ? join(rows[0]) : oneOf({"", "# checked", "// 1 2"}));
            }
            addLine(join(row) + (!isTop && !quotesAll_ && oneIn(15) ? " # fine" : ""));
        }
        if (oneIn(4)) {
            text.resize(text.size() - lineEnd_.size());
        }
        return text;
    }

    std::uint64_t lines = 0;

private:
    std::string join(const std::vector<std::string>& row) const {
        std::string line;
        for (const std::string& cell : row) {
            const bool isSpaced = separator_.starts_with(' ');
            std::string shown;
            for (const char letter : cell) {
                shown.append(letter == '"' ? 2 : 1, letter);
            }
            const bool isQuoted = quotesAll_ || cell.starts_with("a,") ||
                                  (isSpaced && cell.empty()) ||
                                  cell.find_first_of({'"', separator_[0]}) != std::string::npos;
            line += (&cell == row.data() ? "" : separator_) + (isQuoted ? '"' + shown + '"' : cell);
        }
        return line;
    }

    std::uint64_t seed_;
    std::uint64_t draws_ = 0;
    std::string separator_ = oneOf({",", ", ", ";", "\t", "|", " ", "   "});
    std::string lineEnd_ = oneOf({"\n", "\r\n", "\r"});
    bool quotesAll_ = oneIn(5);
    bool usesComma_ = oneIn(3);
    bool usesExponent_ = oneIn(5);
};

// Runs check(writer) for many seeds. It may be refused, but not often.
template <class Check>
void forRandomDialects(Check check) {
    const char* const wanted = std::getenv("GPULAB_TRIALS");
    const std::uint64_t trials = wanted != nullptr ? std::stoull(wanted) : 300;
    std::uint64_t refused = 0;
    for (std::uint64_t seed = 0; seed < trials && !testing::Test::HasFailure(); ++seed) {
        RandomWriter writer(seed);
        try {
            check(writer);
        } catch (const InputError& error) {
            EXPECT_TRUE(std::string(error.what()).starts_with("f:")) << error.what();
            ++refused;
        }
    }
    EXPECT_LE(refused, trials / 25);
}

TEST(RandomDialects, ATableReadsBackOrIsRefused) {
    forRandomDialects([](RandomWriter& writer) {
        const std::size_t width = 2 + writer.below(3);
        const std::size_t labelColumn = writer.below(2 * (width + 1)); // Or else there is none.
        const bool hasHeader = !writer.oneIn(3);
        Cells cells;
        std::vector<std::vector<double>> truth(width);
        Selection selection;
        for (std::size_t row = 0, count = 4 + writer.below(20); row < count; ++row) {
            std::vector<std::string>& line = cells.emplace_back();
            const bool isHeader = hasHeader && row == 0;
            for (std::size_t i = 0; i < width; ++i) {
                const double value = (static_cast<double>(writer.below(40'000)) - 9000) / 4;
                const bool isGap = row > 1 && i > 0 && writer.oneIn(12);
                line.push_back(isHeader ? fmt::format("size_{}", char('p' + i))
                               : isGap  ? writer.oneOf({"NA", "#N/A", "nan", ""})
                                        : writer.number(value));
                if (!isHeader) {
                    truth[i].push_back(isGap ? HUGE_VAL : value);
                }
            }
            if (labelColumn <= width) {
                line.insert(line.begin() + static_cast<std::ptrdiff_t>(labelColumn),
                            isHeader ? "kind"
                                     : writer.oneOf({"oak", "São Paulo", "5\" disk", "a, b"}));
            }
        }
        for (std::size_t i = 0; i < width; ++i) {
            selection.numbers.push_back(i + (i >= labelColumn ? 1 : 0));
        }
        const std::string text = writer.write(cells, hasHeader);
        const auto table = Table::open({"f", text});
        ASSERT_EQ(table->columns().size(), cells[0].size()) << text;
        std::vector<std::vector<double>> found;
        table->read(selection, [&](Rows& rows) { found = rows.numbers; });
        for (std::vector<double>& column : found) {
            std::ranges::replace_if(column, [](double value) { return value != value; }, HUGE_VAL);
        }
        EXPECT_EQ(found, truth) << text;
        EXPECT_EQ(truth[0].size() + totalOf(table->takeAccount().skipped), writer.lines) << text;
    });
}

TEST(RandomDialects, AGraphReadsBackOrIsRefused) {
    forRandomDialects([](RandomWriter& writer) {
        const std::string prefix = writer.oneOf({"", "", "90000000000", "v", "Saint Ōuen ", "a,"});
        const bool hasHeader = !writer.oneIn(3);
        const bool hasWeights = writer.oneIn(2);
        const bool isAdjacency = !hasHeader && !hasWeights && writer.oneIn(2);
        Cells cells;
        if (hasHeader) {
            cells.push_back({"Source", "Target", "Weight"});
            cells.back().resize(hasWeights ? 3 : 2);
        }
        std::vector<std::string> truth;
        for (std::size_t row = 0, count = 5 + writer.below(20); row < count; ++row) {
            std::vector<std::string>& line = cells.emplace_back();
            for (std::size_t i = 0, ends = isAdjacency ? 2 + writer.below(3) : 2; i < ends; ++i) {
                line.push_back(prefix + std::to_string(writer.below(30)));
                if (i > 0) {
                    truth.push_back(line[0] + ">" + line[i]);
                }
            }
            if (hasWeights) {
                line.push_back(writer.number(static_cast<double>(writer.below(99)) / 4));
            }
        }
        const std::string text = writer.write(cells, hasHeader, !isAdjacency);
        const Graph graph = readGraph(
            {"f", text}, {isAdjacency ? std::optional(GraphFormat::Adjacency) : std::nullopt});
        std::vector<std::string> found;
        found.reserve(graph.edges.size());
        for (const Edge& edge : graph.edges) {
            found.push_back(graph.ids.textOf(edge.from) + ">" + graph.ids.textOf(edge.to));
        }
        EXPECT_EQ(found, truth) << text;
        EXPECT_EQ(cells.size() - (hasHeader ? 1 : 0) + totalOf(graph.account.skipped), writer.lines)
            << text;
    });
}

// A call from within a parallel loop has one thread.
TEST(Reader, OneThreadGivesWhatManyDo) {
    std::string text = "from,to\n";
    std::set<std::string> names;
    for (std::uint64_t i = 0; i < 16'000; ++i) {
        const std::uint32_t id = philox(4, 0, i).word[0] % 6000;
        const std::string name = std::string(id % 3 * 60, 'n') + std::to_string(id * 99'991);
        text += name + (i % 2 == 0 ? "," : "\n");
        names.insert(name);
    }
    std::array<Graph, 3> graphs{readGraph({"f", text})};
    detail::parallelFor(
        2, [&](std::size_t i, std::size_t) { graphs[i + 1] = readGraph({"f", text}); });
    EXPECT_EQ(std::set(graphs[0].ids.names.begin(), graphs[0].ids.names.end()), names);
    for (const Graph& graph : graphs) {
        std::string again = "from,to\n";
        for (const Edge& edge : graph.edges) {
            again += graph.ids.names[edge.from] + "," + graph.ids.names[edge.to] + "\n";
        }
        EXPECT_TRUE(again == text && graph.ids.names == graphs[0].ids.names);
    }
}

TEST(Reader, UnpacksGzAndSeesThatItIsCutShort) {
    const Testing::TemporaryFolder folder;
    const std::string path = folder.path("f.gz");
    for (const char* part : {"v\n1\n", "2\n"}) { // As `cat` joins them.
        gzFile file = gzopen(path.c_str(), "ab");
        gzputs(file, part);
        gzclose(file);
    }
    EXPECT_EQ(readNumberList(InputFile(path)).values, Values(std::vector<std::int64_t>{1, 2}));
    std::filesystem::resize_file(path, std::filesystem::file_size(path) - 6);
    EXPECT_TRUE(Testing::throwsWith<InputError>([&] { readNumberList(InputFile(path)); },
                                                "f.gz: the .gz file is cut short"));
}

TEST(Reader, RefusesBytesAfterTheEndOfAGzFile) {
    const Testing::TemporaryFolder folder;
    const auto readWith = [&](const std::string& ending) {
        const std::string path = folder.path("f.gz");
        gzFile file = gzopen(path.c_str(), "wb");
        gzputs(file, "1\n2\n");
        gzclose(file);
        std::ofstream(path, std::ios::binary | std::ios::app) << ending;
        return readNumberList(InputFile(path)).values;
    };
    const std::string padding(100'000, '\0');
    EXPECT_EQ(readWith(padding), Values(std::vector<std::int64_t>{1, 2}));
    for (const std::string& ending : {std::string("3\n4\n"), std::string("3"), padding + "3"}) {
        EXPECT_TRUE(Testing::throwsWith<InputError>([&] { readWith(ending); }, "not packed"));
    }
    EXPECT_TRUE(Testing::throwsWith<InputError>([&] { readWith("\x1F?"); }, "damaged"));
}

// Detectors that go by letter frequencies take these for other encodings.
TEST(Reader, AFewLettersAreEnoughInEachEncoding) {
    using namespace std::string_literals;
    const auto lastName = [](const std::string& bytes) {
        return readGraph({"f", bytes}).ids.names.back();
    };
    EXPECT_EQ(lastName("a,m\xB2\n"), "m²");
    EXPECT_EQ(lastName("a,ni\xF1o \x80\n"), "niño €");
    EXPECT_EQ(lastName("m\xB2,\x80\na,m\xB2\n"), "€");
    EXPECT_EQ(lastName("a,\x84gro\xDF\x93\n"), "„groß“"); // It ends as UTF-8 could.
    const std::u16string_view russian = u"N\tТемпература\nN\tДавление\n";
    EXPECT_EQ(lastName({reinterpret_cast<const char*>(russian.data()), 2 * russian.size()}),
              "Температура");
    EXPECT_EQ(lastName("a,längd\n"), "längd");
    EXPECT_EQ(lastName("a\0,\0\x0D\x54\n\0"s), "名");
    EXPECT_EQ(lastName("\0a\0,\x54\x0D\0\n"s), "名");
    EXPECT_EQ(lastName("\xFE\xFF\0a\0,\xD8\x3D\0x"s), "\uFFFDx"); // Half of a pair.
    EXPECT_EQ(readGraph({"f", "\u8C48,\uF900\n"}).ids.count, 2U); // An ideograph and its variant.
    EXPECT_EQ(lastName("\t\0\t\0\n\0a\0\t\0b\0\n\0"s), "b");
    EXPECT_TRUE(Testing::throwsWith<InputError>([&] { lastName("x\na\0,\0b\0\n\0"s); }, "binary"));
    std::string early;
    for (int row = 0; row < 7000; ++row) {
        early += "a," + std::string(100, 'b') + "\n";
    }
    EXPECT_EQ(lastName(early + "a,caf\xE9\n"), "café");
    EXPECT_EQ(lastName(early + "a,café\n"), "café");
}

} // namespace
} // namespace GpuLab::Files
