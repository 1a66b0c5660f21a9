// The harness, on a made-up ladder whose rungs pass or fail as their names say.
#include <gpulab/error.h>
#include <gpulab/files/file.h>
#include <gpulab/harness/json.h>
#include <gpulab/harness/preview.h>
#include <gpulab/testing/testing.h>

#include "harness/measure.h"

namespace GpuLab::Harness {
namespace {

using Testing::holds;

enum RungIndex { Good, GoodPeer, WrongValue, WrongCount, WrongOnThirdRun, OnGpu };

class MadeUpProblem final : public Problem {
public:
    double bytesMoved() const override { return 1000; }
    std::string preview() const override { return "[ 1 ]"; }
    void prepare(Processor) override { verdict_ = {Verdict::Kind::WrongValue, "not run"}; }
    void run(std::size_t rung, unsigned) override {
        verdict_ = {};
        if (rung == WrongValue || (rung == WrongOnThirdRun && ++runs_ == 3)) {
            verdict_ = {Verdict::Kind::WrongValue, "a[7] = 12, b[7] = 11"};
        } else if (rung == WrongCount) {
            verdict_ = {Verdict::Kind::WrongCount, "expected 9 elements, got 8"};
        }
    }
    Verdict check(Processor) override { return verdict_; }
    void upload() override {}
    void download() override {}

private:
    Verdict verdict_;
    int runs_ = 0;
};

Testing::Output run(const std::vector<std::string>& arguments) {
    const Ladder ladder{
        .key = "toy",
        .title = "TOY TESTS",
        .rungs = {{"good"},
                  {.name = "good peer", .usesBlockSize = true},
                  {"wrong value"},
                  {"wrong count"},
                  {"flaky"},
                  {"good gpu", Processor::Gpu}},
        .makeProblem = [](std::size_t, std::uint64_t) { return std::make_unique<MadeUpProblem>(); },
        .cases = [](std::size_t size) { return std::vector<Case>{{"case", size}}; },
        .driverSize = 8,
        .benchSizes = {16, 64},
        .headlines = {{"toy-headline", 64, "good", {{"good peer", "peer"}}, {}, 4}}};
    return Testing::runProgram({"toy", "A toy.", {ladder}, {}}, arguments);
}

TEST(Driver, PrintsTheCoursesLinesAndFailsWithStatusOne) {
    const auto output = run({"--device", "cpu"});
    EXPECT_EQ(output.status, 1);
    EXPECT_TRUE(holds(output.out, "\n***************\n** TOY TESTS **\n***************\n    [ 1 ]\n"
                                  "==== good, case ====\n   elapsed time: "));
    EXPECT_TRUE(holds(output.out, "ms    (std::chrono Measured)\n    passed \n"));
    EXPECT_TRUE(holds(output.out, "\n    a[7] = 12, b[7] = 11\n    FAIL VALUE \n"));
    EXPECT_TRUE(holds(output.out, "\n    expected 9 elements, got 8\n    FAIL COUNT \n"));
    EXPECT_TRUE(holds(output.out, "skipped (--device cpu): good gpu\n"));
    EXPECT_TRUE(output.out.ends_with("\n2 passed, 3 failed, 1 skipped\n"));
}

TEST(Driver, JudgesEveryTimedRun) {
    EXPECT_EQ(run({"--only", "flaky", "-r", "1"}).status, 0);
    EXPECT_EQ(run({"--only", "flaky", "-r", "5"}).status, 1);
}

TEST(Driver, PosesACasesOwnProblemOnceAndWritesThePictures) {
    const Testing::TemporaryFolder folder;
    const ProblemMaker make = [](std::size_t, std::uint64_t) {
        return std::make_unique<MadeUpProblem>();
    };
    const Ladder ladder{
        .key = "toy",
        .title = "TOY TESTS",
        .rungs = {{"good"}},
        .makeProblem = nullptr,
        .cases = [&](std::size_t) { return std::vector<Case>{{"own", 1, make, true}}; },
        .benchSizes = {},
        .headlines = {},
        .summary = Summary{{}, "figure"},
        .pictures =
            [](std::uint64_t seed) {
                return std::vector<Picture>{{"a.png", std::to_string(seed)}};
            }};
    const auto output =
        Testing::runProgram({"toy", "", {ladder}, {}}, {"--seed", "9", "--out", folder.path()});
    EXPECT_TRUE(holds(output.out, "  figure  good\n  own        -\n"));
    EXPECT_EQ(Files::readFile(folder.path("a.png")), "9");
    EXPECT_EQ(Json::parse(
                  Testing::runProgram({"toy", "", {ladder}, {}}, {"--json", "--out", folder.path()})
                      .out)["rows"][0]["runs"],
              1);
}

TEST(Driver, JunitHasEveryVerdictAndSkip) {
    const Testing::TemporaryFolder folder;
    EXPECT_EQ(run({"--device", "cpu", "--junit", folder.path("a.xml")}).status, 1);
    const std::string xml = Files::readFile(folder.path("a.xml"));
    EXPECT_TRUE(holds(xml, R"(tests="6" failures="3" errors="0" skipped="1")"));
    EXPECT_TRUE(holds(xml, R"(<testcase classname="toy.toy" name="good, case" time=")"));
    EXPECT_TRUE(holds(xml, R"(<failure message="a[7] = 12, b[7] = 11">)"));
    EXPECT_TRUE(holds(xml, R"(<skipped message="--device cpu"/>)"));
    EXPECT_EQ(run({"--json", "--junit", "-"}).status, 2);
}

TEST(Driver, ASubmissionMustBeABuiltOne) {
    const Testing::TemporaryFolder folder;
    EXPECT_TRUE(
        holds(run({"--submission", folder.path()}).err, "-DGPULAB_SUBMISSION=FOLDER builds"));
    EXPECT_TRUE(holds(run({"--submission", folder.write("a", "text"), "--in-process"}).err,
                      "cannot be loaded"));
    EXPECT_EQ(run({"--timeout", "0"}).status, 2);
}

TEST(Driver, JsonIsAllOfStdout) {
    const auto output =
        run({"--json", "--only", "good", "--device", "cpu", "-N", "2^5", "-r", "4"});
    EXPECT_EQ(output.status, 0);
    const Json json = Json::parse(output.out);
    EXPECT_EQ(json["device"], "cpu");
    EXPECT_EQ(json["passed"], 2);
    EXPECT_EQ(json["skipped"], 1);
    EXPECT_EQ(json["rows"][1]["n"], 32);
    EXPECT_EQ(json["rows"][1]["runs"], 4);
}

TEST(Driver, DeviceGpuNeedsOne) {
    const auto output = run({"--device", "gpu", "--only", "gpu"});
    EXPECT_EQ(output.status, hasGpu() ? 0 : 3);
    EXPECT_TRUE(hasGpu() ? holds(output.out, "(CUDA Measured)") : holds(output.err, "needs a GPU"));
}

TEST(Driver, BadUsageIsStatusTwoWithAMessage) {
    const std::vector<std::vector<std::string>> cases{
        {"--only", "nothing"}, {"-N", "abc"}, {"-N", "-5"}, {"-r", "0"},
        {"--device", "tpu"},   {"--wat"},     {"wat"}};
    for (const auto& arguments : cases) {
        const auto output = run(arguments);
        EXPECT_EQ(output.status, 2) << arguments.front();
        EXPECT_EQ(output.out, "");
        EXPECT_TRUE(output.err.starts_with("toy: "));
    }
}

TEST(Bench, WritesTablesPlotsAndHeadlines) {
    const Testing::TemporaryFolder folder;
    const auto output = run({"--only", "good", "bench", "--device", "cpu", "--block-sizes",
                             "--json", "--out", folder.path("new")});
    ASSERT_EQ(output.status, 0) << output.err;
    const Json json = Json::parse(output.out);
    EXPECT_EQ(json["rows"].size(), 2 * 2 + 6 + 2U);
    EXPECT_EQ(json["headlines"]["toy-headline"]["peer"], "peer");
    const double ofFourRounds = json["rows"].back()["ms"];
    EXPECT_NEAR(json["headlines"]["toy-headline"]["peer_ms"], ofFourRounds / 4,
                ofFourRounds / 1000);
    EXPECT_EQ(Files::readFile(folder.path("new/toy.json")), output.out);
    EXPECT_TRUE(Files::readFile(folder.path("new/toy.csv")).starts_with("ladder,rung,"));
    EXPECT_TRUE(Files::readFile(folder.path("new/toy_size.png")).starts_with("\x89PNG"));
    EXPECT_TRUE(Files::readFile(folder.path("new/toy_block_size.png")).starts_with("\x89PNG"));
}

TEST(Bench, HeadlinesRunsJustThoseAndAWrongResultFails) {
    const Testing::TemporaryFolder folder;
    const auto headlines = run({"bench", "--headlines", "--json", "--out", folder.path()});
    EXPECT_EQ(Json::parse(headlines.out)["rows"].size(), 2U);
    EXPECT_EQ(run({"bench", "--only", "wrong", "--out", folder.path()}).status, 1);
}

TEST(ParseSize, TakesDigitsExponentsAndPowers) {
    EXPECT_EQ(parseSize("1000000"), 1000000U);
    EXPECT_EQ(parseSize("2.5e6"), 2500000U);
    EXPECT_EQ(parseSize("2^40"), 1099511627776U);
    EXPECT_EQ(parseSize("0"), 0U);
    for (const char* bad : {"", "1.5", "-1", "2^64", "2^", "1e30", "nan", "10k", "2^-1"}) {
        EXPECT_THROW(parseSize(bad), InputError) << bad;
    }
}

TEST(Summarize, GivesTheMedianAndTheInterquartileRange) {
    const Timing timing = summarize({100, 2, 4, 1, 3});
    EXPECT_DOUBLE_EQ(timing.ms, 3);
    EXPECT_DOUBLE_EQ(timing.spread, 2.0 / 3);
    EXPECT_DOUBLE_EQ(summarize({1, 2}).ms, 1.5);
}

TEST(Preview, AbridgesAsTheCourseDoes) {
    const std::vector<int> values{29, 25, 4, 37, 8, 30, 21, 31, 8, 21, 22, 19, 3, 1, 1, 49, 0};
    EXPECT_EQ(previewOf(std::span(values)),
              "[  29  25   4  37   8  30  21  31   8  21  22  19   3 ...  49   0 ]");
}

} // namespace
} // namespace GpuLab::Harness
