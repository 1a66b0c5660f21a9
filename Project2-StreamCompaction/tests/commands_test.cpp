// The executable as a user meets it.
#include <gpulab/files/file.h>
#include <gpulab/files/npy.h>
#include <gpulab/harness/json.h>
#include <gpulab/testing/testing.h>

#include "commands/commands.h"
#include "driver/ladders.h"

namespace StreamCompaction::Driver {
namespace {

using namespace GpuLab;
using Harness::Json;
using Testing::holds;

Testing::Output run(const std::vector<std::string>& arguments) {
    return Testing::runProgram({"stream_compaction",
                                "",
                                {scanLadder(), compactLadder(), sortLadder()},
                                {scanCommand(), compactCommand(), sortCommand()}},
                               arguments);
}

class Commands : public Testing::DeviceTest {
protected:
    static std::string device() { return GetParam() == Device::Gpu ? "gpu" : "cpu"; }

    Testing::Output runOn(const std::string& bytes, std::vector<std::string> arguments) const {
        arguments.insert(arguments.end(), {folder.write("in", bytes), "--device", device()});
        return run(arguments);
    }

    template <class T>
    Files::Values npyResult(const std::string& command, const std::vector<T>& values) const {
        const std::string path = folder.path("out.npy");
        EXPECT_EQ(runOn(Files::formatNpy({{values.size()}, values}), {command, "-o", path}).status,
                  0);
        return Files::parseNpy(Files::readFile(path), path).values;
    }

    Testing::TemporaryFolder folder;
};
GPULAB_ON_BOTH_DEVICES(Commands);

TEST_P(Commands, PrintAValueALine) {
    EXPECT_EQ(runOn("count\n3\n0\n-7\n4\n", {"scan"}).out, "0\n3\n3\n-4\n");
    EXPECT_EQ(runOn("3 0 -7 4", {"scan", "--inclusive"}).out, "3\n3\n-4\n0\n");
    EXPECT_EQ(runOn("3,0,-7,4", {"compact"}).out, "3\n-7\n4\n");
    EXPECT_EQ(runOn("0,1\n-2,5\n", {"sort", "--decimal", "comma"}).out, "-2.5\n0.1\n");
    EXPECT_EQ(runOn("", {"sort"}).status, 0);
}

TEST_P(Commands, JsonGivesTheCountsAndTheDevice) {
    const auto output =
        runOn("x\n1\nNA\n0\n2\n", {"compact", "--json", "-o", folder.path("out.txt")});
    const Json skipped{{"title", 0}, {"header", 1}, {"comment", 0}, {"blank", 0}, {"total", 0}};
    EXPECT_EQ(
        Json::parse(output.out),
        (Json{{"n", 3}, {"count", 2}, {"dropped", 1}, {"skipped", skipped}, {"device", device()}}));
    EXPECT_TRUE(holds(output.err, "lines that are not data: 1 header"));
    EXPECT_EQ(Files::readFile(folder.path("out.txt")), "1\n2\n");
}

TEST_P(Commands, KeepAnArraysTypeButWidenItsSums) {
    using Shorts = std::vector<std::int16_t>;
    EXPECT_EQ(npyResult("sort", Shorts{5, -300, 0}), Files::Values(Shorts{-300, 0, 5}));
    EXPECT_EQ(npyResult("compact", std::vector{0.0F, 1.5F}), Files::Values(std::vector{1.5F}));
    EXPECT_EQ(npyResult("scan", std::vector<std::int32_t>{INT32_MAX, INT32_MAX, 1}),
              Files::Values(std::vector<std::int64_t>{0, 2147483647, 4294967294}));
    EXPECT_EQ(npyResult("scan", std::vector<std::uint8_t>{200, 200, 1}),
              Files::Values(std::vector<std::uint64_t>{0, 200, 400}));
}

TEST_P(Commands, RefuseASumThatOverflowsAndLeaveTheOutputAlone) {
    const std::string out = folder.write("out.txt", "old");
    for (const char* text : {"9223372036854775807 1 -5", "-9223372036854775808 -1 5",
                             "18446744073709551615 1 0", "1e308 1e308 1"}) {
        const auto output = runOn(text, {"scan", "-o", out});
        EXPECT_EQ(output.status, 2) << text;
        EXPECT_TRUE(holds(output.err, "the sum of the first 2 values overflows"));
    }
    EXPECT_EQ(Files::readFile(out), "old");
    // An exclusive scan never adds the last value.
    EXPECT_EQ(runOn("9223372036854775807 1", {"scan"}).out, "0\n9223372036854775807\n");
    EXPECT_EQ(runOn("9223372036854775807 1", {"scan", "--inclusive"}).status, 2);
}

TEST(Executable, BadFilesAreStatusTwoWithTheirName) {
    const Testing::TemporaryFolder folder;
    const auto output = run({"sort", folder.write("prices.csv", "weight\n3\n12 kg\n")});
    EXPECT_EQ(output.status, 2);
    EXPECT_EQ(output.out, "");
    EXPECT_TRUE(holds(output.err, "prices.csv:3: \"12 kg\" is not a number"));
    EXPECT_EQ(run({"sort", folder.path("absent")}).status, 2);
    EXPECT_EQ(run({"sort"}).status, 2);
}

TEST(Executable, AutoKeepsAShortListOnTheCpu) {
    const Testing::TemporaryFolder folder;
    EXPECT_EQ(Json::parse(run({"sort", folder.write("in", "2 1"), "--json"}).out)["device"], "cpu");
}

TEST(Executable, DriverHasTheCoursesSectionsAndCases) {
    const auto output = run({"-N", "256", "-r", "1"});
    EXPECT_EQ(output.status, 0);
    for (const char* line :
         {"** SCAN TESTS **", "** STREAM COMPACTION TESTS **", "** RADIX SORT TESTS **",
          "==== cpu scan, power-of-two ====", "==== cpu compact with scan ====",
          "==== cpu compact without scan, non-power-of-two ===="}) {
        EXPECT_TRUE(holds(output.out, line));
    }
    EXPECT_TRUE(
        holds(output.out, hasGpu() ? "==== naive scan, non-power-of-two ====" : "): naive scan, "));
    EXPECT_TRUE(output.out.ends_with(hasGpu() ? "\n51 passed, 0 failed, 0 skipped\n"
                                              : "\n19 passed, 0 failed, 32 skipped\n"));
}

TEST(Executable, ASizeBeyondMemoryIsStatusThree) {
    const auto output = run({"-N", "2^50"});
    EXPECT_EQ(output.status, 3);
    EXPECT_TRUE(holds(output.err, "out of memory"));
}

} // namespace
} // namespace StreamCompaction::Driver
