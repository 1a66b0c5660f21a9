#include <cmath>

#include <gpulab/files/file.h>
#include <gpulab/harness/json.h>
#include <gpulab/testing/cases.h>

#include "commands/commands.h"
#include "driver/ladders.h"

namespace LinReg::Driver {
namespace {

using GpuLab::Harness::Json;
using namespace GpuLab::Testing;
using Words = std::vector<std::string>;

Output linreg(const Words& arguments) {
    return runProgram({"linreg", "", {fitLadder()}, {fitCommand()}}, arguments);
}

class Command : public DeviceTest {
protected:
    static Json fitFile(const std::string& path, Words flags) {
        const std::string device = GetParam() == GpuLab::Device::Gpu ? "gpu" : "cpu";
        flags.insert(flags.begin(), {"fit", path, "--json", "--device", device});
        const Output output = linreg(flags);
        EXPECT_EQ(output.status, 0) << output.err;
        Json json = Json::parse(output.out);
        EXPECT_EQ(json["device"], device);
        return json;
    }
    Json fitText(const std::string& text, const Words& flags = {}) const {
        return fitFile(folder_.write("t.csv", text), flags);
    }

    TemporaryFolder folder_;
};
GPULAB_ON_BOTH_DEVICES(Command);

void expectDigits(const Json& found, double expected, int digits) {
    EXPECT_NEAR(found.get<double>(), expected, std::abs(expected) * std::pow(10, -digits));
}

TEST_P(Command, MatchesNistsCertifiedValuesToTwelveDigitsOrMore) {
    const auto norris = dataFile("regression/nist/Norris.dat");
    if (!norris) {
        GTEST_SKIP() << "GPULAB_DATA_DIR is not set";
    }
    const Json line = fitFile(*norris, {});
    EXPECT_EQ(line["n"], 36);
    expectDigits(line["slope"], 1.00211681802045, 13);
    expectDigits(line["intercept"], -0.262323073774029, 12);
    expectDigits(line["slope_stderr"], 0.429796848199937e-3, 13);
    expectDigits(line["intercept_stderr"], 0.232818234301152, 13);
    expectDigits(line["residual_sd"], 0.884796396144373, 13);
    expectDigits(line["r2"], 0.999993745883712, 13);

    const Json origin = fitFile(*dataFile("regression/nist/NoInt1.dat"), {"--no-intercept"});
    EXPECT_EQ(origin["n"], 11);
    expectDigits(origin["slope"], 2.07438016528926, 13);
    expectDigits(origin["slope_stderr"], 0.165289256198347e-1, 13);
    expectDigits(origin["residual_sd"], 3.56753034006338, 13);
    expectDigits(origin["r2"], 0.999365492298663, 13);
}

TEST_P(Command, MatchesTheExpectedFitsOfRealCsvFiles) {
    const auto expected = dataFile("expected.json");
    if (!expected) {
        GTEST_SKIP() << "GPULAB_DATA_DIR is not set";
    }
    int checked = 0;
    const Json files = Json::parse(GpuLab::Files::readFile(*expected));
    for (const auto& [file, entry] : files.items()) {
        if (!file.starts_with("regression/") || !file.ends_with(".csv")) {
            continue;
        }
        for (const auto& [formula, right] : entry["expected"]["computed"].items()) {
            SCOPED_TRACE(formula); // "y ~ x, degree 1"
            const std::size_t tilde = formula.find(" ~ ");
            const std::string x = formula.substr(tilde + 3, formula.find(',') - tilde - 3);
            const Json line = fitFile(*dataFile(file), {"--x", x, "--y", formula.substr(0, tilde)});
            EXPECT_EQ(line["n"], right["n"]);
            EXPECT_EQ(line["dropped"], right["dropped"]);
            expectDigits(line["intercept"], right["coef"][0], 13);
            expectDigits(line["slope"], right["coef"][1], 13);
            expectDigits(line["r2"], right["r2"], 13);
            expectDigits(line["residual_sd"],
                         std::sqrt(right["rss"].get<double>() / (right["n"].get<double>() - 2)),
                         13);
            ++checked;
        }
    }
    EXPECT_EQ(checked, 8);
}

TEST_P(Command, NeedsNoFlagsWhereTheColumnsAreClear) {
    for (const char* text : {"1,7\n3,11\n", "y,x\n7,1\n11,3\n", ",a,b\n0,1,7\n1,3,11\n",
                             "id,x,y\n1,1,7\n2,3,11\n", "a,b,remark\n1,7,fine\n3,11,\n"}) {
        const Json line = fitText(text);
        EXPECT_EQ(line["slope"], 2.0) << text;
        EXPECT_EQ(line["intercept"], 5.0) << text;
        EXPECT_TRUE(line["slope_stderr"].is_null());
    }
}

TEST_P(Command, AWeightOfTwoIsARowTwice) {
    const Json twice = fitText("1,2\n1,2\n2,5\n4,6\n");
    const Json weighted = fitText("a,w,b\n1,2,2\n2,1,5\n4,1,6\n9,0,9\n9,,9\n", {"--weights", "w"});
    expectDigits(weighted["slope"], twice["slope"], 14);
    EXPECT_EQ(weighted["n"], 3);
    EXPECT_EQ(weighted["dropped"], 1);
}

TEST_P(Command, SmallGroupsAreFittedApart) {
    const Json json =
        fitText("g,a,b\nu,0,1\n\"v\"\"\",0,5\nu,1,3\nw,1,1\n\"v\"\"\",1,2\n,9,9\nu,NA,2\n",
                {"--group", "g"});
    EXPECT_EQ(json["n"], 5);
    EXPECT_EQ(json["dropped"], 2);
    const Json& groups = json["groups"];
    ASSERT_EQ(groups.size(), 3U);
    EXPECT_EQ(groups[0]["slope"], 2.0);
    EXPECT_EQ(groups[0]["dropped"], 1);
    EXPECT_EQ(groups[1]["group"], "v\"");
    EXPECT_EQ(groups[1]["slope"], -3.0);
    EXPECT_TRUE(groups[2]["slope"].is_null());
    EXPECT_TRUE(holds(groups[2]["error"], "two points"));
}

TEST(CommandLine, AwkwardFilesAreReadRightlyOrNotInSilence) {
    EXPECT_EQ(expectCases({"linreg", "", {}, {fitCommand()}}), 3U);
}

TEST(CommandLine, PrintsASummaryAndDrawsAPlot) {
    const TemporaryFolder folder;
    const Output output =
        linreg({"fit", folder.write("t.csv", "time,mass\n0,1\n1,3\n2,2\n3,6\n4,NA\n"), "--plot",
                folder.path("p.png")});
    for (const char* part : {"mass = 1.4 * time + 0.9\n", "0.6481", "4 points (1 more dropped"}) {
        EXPECT_TRUE(holds(output.out, part));
    }
    EXPECT_TRUE(GpuLab::Files::readFile(folder.path("p.png")).starts_with("\x89PNG"));
}

TEST(CommandLine, WritesEachGroupsFitAsCsv) {
    const TemporaryFolder folder;
    const std::string path = folder.write("t.csv", "g,a,b\n=u,0,1\n=u,1,3\n=u,2,5\n\"v,w\",1,1\n");
    const std::string csv = linreg({"fit", path, "--group", "g", "-o", "-"}).out;
    EXPECT_TRUE(csv.starts_with(
        "g,n,dropped,slope,intercept,r2,slope_stderr,intercept_stderr,residual_sd,error\n"
        "'=u,3,0,2,1,1,0,0,0,\n\"v,w\",1,0,,,,,,,"))
        << csv;
    EXPECT_TRUE(holds(csv, "two points"));
    EXPECT_TRUE(holds(linreg({"fit", path, "-o", path}).err, "would overwrite"));
}

TEST(CommandLine, BadInputExitsWithTwoAndSaysWhy) {
    const TemporaryFolder folder;
    const auto expectRefusal = [&](const std::string& text, Words flags,
                                   const std::string& message) {
        flags.insert(flags.begin(), {"fit", folder.write("t.csv", text)});
        const Output output = linreg(flags);
        EXPECT_EQ(output.status, 2);
        EXPECT_EQ(output.out, "");
        EXPECT_TRUE(holds(output.err, message));
    };
    expectRefusal("a,b,c\n1,2,3\n", {}, "--x and --y; it has: a, b, c");
    expectRefusal("id,a,b\n1,2,3 kg\n2,3,4 kg\n", {}, "--x and --y");
    expectRefusal("a,b\n1,2\n", {"--x", "a", "--y", "1"}, "--x and --y are both column 1");
    expectRefusal("a,b\n1,2\n1,3\n", {}, "t.csv: x is constant");
    expectRefusal("a,b\n1,2\n\n2,inf\n", {}, "t.csv:4: column \"b\" is infinite");
    expectRefusal("a,b,w\n1,2,1\n2,3,-1\n", {"--weights", "w"},
                  "t.csv:3: column \"w\" is negative");
    expectRefusal("a,b,g\n1,2,u\n2,3,v\n", {"--group", "g"}, "no group has a fit");
    expectRefusal("a,b\n1,2\n2,3\n", {"--plot", folder.path("t.csv")}, "would overwrite");
}

TEST(CommandLine, TheDriverTablesEachSizeWithBothIntercepts) {
    const Output output = linreg({"-N", "1e5", "-r", "1", "--device", "cpu"});
    EXPECT_EQ(output.status, 0);
    for (const char* part : {"==== cpu fit, N = 10000 ====", "threaded cpu fit intercept",
                             "\n  10^4 ", "4 passed, 0 failed, 8 skipped"}) {
        EXPECT_TRUE(holds(output.out, part));
    }
}

} // namespace
} // namespace LinReg::Driver
