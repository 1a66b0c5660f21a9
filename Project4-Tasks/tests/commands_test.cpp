#include <gpulab/files/file.h>
#include <gpulab/files/npy.h>
#include <gpulab/harness/json.h>
#include <gpulab/testing/cases.h>

#include "commands/commands.h"
#include "driver/ladders.h"
#include <gpulab/testing/walk.h>

namespace Tasks::Driver {
namespace {

using GpuLab::Files::formatNpy;
using GpuLab::Files::readFile;
using Flags = std::vector<std::string>;

class Commands : public GpuLab::Testing::DeviceTest {
protected:
    static GpuLab::Testing::Output tasks(Flags arguments) {
        arguments.insert(arguments.end(), {"--device", nameOf(GetParam())});
        return GpuLab::Testing::runProgram(
            {"tasks", "", {}, {sumCommand(), addCommand(), componentsCommand(), diceCommand()}},
            arguments);
    }

    static Json jsonOf(Flags arguments) {
        arguments.emplace_back("--json");
        Json json = Json::parse(tasks(arguments).out);
        EXPECT_EQ(json["device"], nameOf(GetParam()));
        return json;
    }

    static testing::AssertionResult refuses(const Flags& arguments, const std::string& cause) {
        const auto output = tasks(arguments);
        return output.status == 2 && output.out.empty() ? holds(output.err, cause)
                                                        : testing::AssertionFailure() << output.out;
    }

    std::string file(const std::string& bytes) {
        return folder_.write("f" + std::to_string(++files_), bytes);
    }

    GpuLab::Testing::TemporaryFolder folder_;
    int files_ = 0;
};
GPULAB_ON_BOTH_DEVICES(Commands);

TEST_P(Commands, ComponentsOfThePublishedGraphs) {
    const auto path = GpuLab::Testing::dataFile("expected.json");
    if (!path) {
        GTEST_SKIP() << "GPULAB_DATA_DIR is not set";
    }
    int graphs = 0;
    const Json all = Json::parse(readFile(*path));
    for (const auto& [name, entry] : all.items()) {
        if (name.starts_with("graphs/")) {
            const Json& right = entry["expected"]["computed"];
            const Json found = jsonOf({"components", *GpuLab::Testing::dataFile(name)});
            for (const char* key : {"vertices", "components", "largest"}) {
                EXPECT_EQ(found[key], right[key]) << name << " " << key;
            }
            const int recordsPerEdge = found["format"] == "metis" ? 2 : 1;
            EXPECT_EQ(found["edges"].get<int>() * recordsPerEdge, right["edge_records"]) << name;
            ++graphs;
        }
    }
    EXPECT_GE(graphs, 6);
}

TEST(CommandLine, AwkwardFilesAreReadRightlyOrNotInSilence) {
    EXPECT_EQ(GpuLab::Testing::expectCases(
                  {"tasks", "", {}, {sumCommand(), addCommand(), componentsCommand()}}),
              26U);
}

TEST_P(Commands, ComponentsAreNamedInTheUsersIds) {
    const std::string numbers = file("100 20\n9 100\n5 5\n100 20\n");
    const Json found = jsonOf({"components", numbers, "--vertex", "100"});
    EXPECT_EQ(found["component"], 9);
    EXPECT_EQ(found["component_size"], 3);
    EXPECT_EQ(tasks({"components", numbers, "-o", "-"}).out,
              "vertex,component\n5,5\n9,9\n20,9\n100,9\n");
    EXPECT_TRUE(
        refuses({"components", numbers, "--vertex", "6"}, "its 4 vertices run from 5 to 100"));
    EXPECT_TRUE(refuses({"components", numbers, "-o", numbers}, "overwrite"));
    const std::string names = file("from,to\nzed,=a\n");
    EXPECT_EQ(jsonOf({"components", names, "--vertex", "zed"})["component"], "=a");
    EXPECT_EQ(tasks({"components", names, "-o", "-"}).out, "vertex,component\n'=a,'=a\nzed,'=a\n");
    EXPECT_EQ(tasks({"components", file("")}).out,
              "0 vertices and 0 edges, read as edges\n0 component(s)\n");
}

TEST_P(Commands, SumIsExactOrRefused) {
    EXPECT_EQ(tasks({"sum", file("9007199254740993\n2\n")}).out, "9007199254740995\n");
    EXPECT_EQ(tasks({"sum", file("1e16 1.5 -1e16")}).out, "1.5\n");
    std::string integersFirst;
    for (int i = 0; i < 50'000; ++i) {
        integersFirst += "-100000000001\n";
    }
    EXPECT_EQ(jsonOf({"sum", file(integersFirst + "5e15\n0.25\n")})["sum"], -49'999.75);
    const Json bytes =
        jsonOf({"sum", file(formatNpy({{2, 2}, std::vector<std::uint8_t>{255, 255, 1, 2}}))});
    EXPECT_EQ(bytes["sum"], 513);
    EXPECT_EQ(bytes["n"], 4);
    EXPECT_TRUE(refuses({"sum", file("1\n"), "--junit", "report.xml"}, "for the driver"));
    EXPECT_TRUE(refuses({"sum", file("9223372036854775807\n1\n")}, "overflows"));
    EXPECT_TRUE(refuses({"sum", file("18446744073709551615\n")}, "overflows"));
}

TEST_P(Commands, AddKeepsTheShapeAndRefusesWhatDoesNotLineUp) {
    EXPECT_EQ(tasks({"add", file("1 2 3"), file("0.5 0.5 -3")}).out, "1.5\n2.5\n0\n");
    const std::string square = file(formatNpy({{2, 2}, std::vector{1.0F, 2.0F, 3.0F, 4.0F}}));
    EXPECT_EQ(jsonOf({"add", square, square, "-o", folder_.path("o.npy")})["sum"], 20);
    EXPECT_EQ(readFile(folder_.path("o.npy")),
              formatNpy({{2, 2}, std::vector{2.0F, 4.0F, 6.0F, 8.0F}}));
    EXPECT_TRUE(refuses({"add", square, file("1 2 3 4")}, "has 2 x 2 values"));
    EXPECT_TRUE(refuses({"add", file("1\nNA\n3\n"), file("1\n2\n")}, "line up"));
    const std::string large = file("1\n9223372036854775807\n");
    EXPECT_TRUE(refuses({"add", large, large}, "at index 1"));
}

TEST_P(Commands, DiceGiveTheEstimateAndTheExactProbability) {
    const Json found = jsonOf({"dice", "--dice", "2", "--target", "7", "--trials", "1e5"});
    EXPECT_EQ(found["trials"], 100'000);
    EXPECT_DOUBLE_EQ(found["exact"].get<double>(), 1.0 / 6);
    EXPECT_DOUBLE_EQ(found["estimate"].get<double>(), found["hits"].get<double>() / 1e5);
    EXPECT_NEAR(found["ci_high"].get<double>() - found["ci_low"].get<double>(), 0.00462, 0.00005);
    EXPECT_TRUE(holds(tasks({"dice"}).out, "= 25/216\npassed"));
    EXPECT_TRUE(refuses({"dice", "--dice", "0"}, "from 1 to 1000"));
    EXPECT_TRUE(refuses({"dice", "--trials", "2^41"}, "from 1 to 2^40"));
}

} // namespace
} // namespace Tasks::Driver
