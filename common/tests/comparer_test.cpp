// Headlines and grids, on a made-up ladder whose rungs have set times and verdicts.
#include <gpulab/files/file.h>
#include <gpulab/harness/json.h>
#include <gpulab/harness/rung_table.h>
#include <gpulab/testing/testing.h>
#include <gpulab/timer.h>

namespace GpuLab::Harness {
namespace {

using Testing::holds;

// Each run takes 0.05 ms or more. Dividing by workDone() sets the rungs a thousand times apart,
// which no busy machine can blur.
struct Runs {
    RungInfo info;
    double slowness = 1;
    Verdict verdict{};
};

const std::vector<Runs> contestants{
    {{"ours"}, 1e6},    {{"slow"}, 1e12},
    {{"partial"}, 1e9}, {{"near"}, 1e3, {Verdict::Kind::WrongValue, "loses digits", true}},
    {{"rough"}, 1},     {{"wrong"}, 1, Verdict::wrong("nonsense")},
    {{"refusing"}}};

class ContestProblem final : public Problem {
public:
    explicit ContestProblem(double handicap = 1) : handicap_(handicap) {}

    double bytesMoved() const override { return 1; }
    std::string preview() const override { return ""; }
    void prepare(Processor) override {}
    void run(std::size_t rung, unsigned) override {
        if (contestants[rung].info.name == "refusing") {
            throw DeviceError("too large for this version");
        }
        for (const CpuTimer timer; timer.elapsedMs() < 0.05;) {
        }
        verdict_ = contestants[rung].verdict;
    }
    Verdict check(Processor) override { return verdict_; }
    double workDone(std::size_t rung) const override {
        return 1 / (contestants[rung].slowness * (rung == 0 ? handicap_ : 1));
    }
    void upload() override {}
    void download() override {}

private:
    double handicap_;
    Verdict verdict_;
};

ProblemMaker handicapped(double handicap) {
    return [=](std::size_t, std::uint64_t) { return std::make_unique<ContestProblem>(handicap); };
}

class Contests : public testing::Test {
protected:
    Testing::Output bench(std::vector<std::string> flags) const {
        const std::vector<Peer> peers{{"slow"},
                                      {"partial", "lazy", Peer::Kind::DoesLess},
                                      {"near"},
                                      {.rung = "rough", .kind = Peer::Kind::Approximate}};
        Ladder ladder = ladderOf("toy", "TOY TESTS", contestants);
        ladder.makeProblem = handicapped(1);
        ladder.headlines = {
            {"all", 1, "ours", peers},
            {.key = "all-alone", .size = 1, .rung = "ours", .peers = {}, .textbook = "slow"},
            {"refused", 1, "ours", {{"refusing"}, {"slow"}}},
            {"wrong-peer", 1, "ours", {{"wrong"}, {"slow"}}},
            {"near-rung", 1, "near", {{"slow"}}}};
        ladder.grid = Grid{"toy", "Toy", "side", "ours", peers};
        ladder.grid->cells = {{"one wide", "2", "2 x 9", 18, handicapped(1)},
                              {"one tall", "2", "9 x 2", 18, handicapped(1e9)}};
        flags.insert(flags.begin(), {"bench", "-r", "5", "--out", folder.path()});
        return Testing::runProgram({"toy", "", {ladder}, {}}, flags);
    }

    Json saved() const { return Json::parse(Files::readFile(folder.path("toy.json"))); }

    Testing::TemporaryFolder folder;
};

TEST_F(Contests, ThePeerIsTheFastestAndEachIsLabelled) {
    const auto output = bench({"--key", "all"});
    EXPECT_EQ(output.status, 0);
    const Json headlines = saved()["headlines"];
    EXPECT_EQ(headlines.size(), 1U);
    EXPECT_EQ(headlines["all"]["peer"], "rough");
    EXPECT_EQ(headlines["all"]["peer_kind"], "approximate");
    std::string order;
    for (const Json& peer : headlines["all"]["peers"]) {
        order += peer["name"].get<std::string>() + ": " + peer["kind"].get<std::string>() + "; ";
    }
    EXPECT_EQ(order, "rough: approximate; near: approximate; lazy: does less; slow: exact; ");
    const std::string table = output.out.substr(output.out.find("HEADLINES"));
    EXPECT_TRUE(holds(output.out, "lazy (does less)"));
    EXPECT_TRUE(holds(table, "rough (approximate)"));
    EXPECT_TRUE(holds(table, " slow "));
}

TEST_F(Contests, ATextbookRungIsNoPeerAndARefusalIsASkip) {
    EXPECT_EQ(bench({"--key", "all-alone,refused"}).status, 0);
    const Json json = saved();
    EXPECT_TRUE(json["headlines"]["all-alone"].at("peer_ms").is_null());
    EXPECT_EQ(json["headlines"]["all-alone"]["textbook"], "slow");
    EXPECT_EQ(json["headlines"]["refused"]["peer"], "slow");
    EXPECT_EQ(json["skips"][0]["reason"], "too large for this version");
}

TEST_F(Contests, OnlyAPeerMayLoseDigitsAndNoneMayBeWrong) {
    EXPECT_EQ(bench({"--key", "near-rung,wrong-peer"}).status, 1);
    const Json json = saved();
    EXPECT_EQ(json["failed"], 2);
    EXPECT_FALSE(json["headlines"].contains("near-rung"));
    EXPECT_EQ(json["headlines"]["wrong-peer"]["peer"], "slow");
}

TEST_F(Contests, TheGridTakesExactPeersAndNamesItsWorstCell) {
    const auto output = bench({"--key", "grid"});
    EXPECT_TRUE(holds(output.out, "Worst of 2 cells: Toy, 9 x 2, at "));
    const Json grid = saved()["grid"];
    EXPECT_EQ(grid["worst"], "grid/toy/one/tall/2");
    EXPECT_LT(grid["cells"]["grid/toy/one/tall/2"]["ratio"], 1);
    EXPECT_GT(grid["cells"]["grid/toy/one/wide/2"]["ratio"], 1);
    EXPECT_EQ(grid["cells"]["grid/toy/one/wide/2"]["peer"], "slow");
    EXPECT_EQ(grid["cells"]["grid/toy/one/wide/2"]["fastest_peer"], "near");
    EXPECT_TRUE(Files::readFile(folder.path("toy_grid.png")).starts_with("\x89PNG"));
}

TEST_F(Contests, AnUnknownKeyListsTheKeys) {
    const auto output = bench({"--key", "grid/to"});
    EXPECT_EQ(output.status, 2);
    EXPECT_TRUE(holds(output.err, "all, all-alone, refused, wrong-peer, near-rung, grid/toy\n"));
}

} // namespace
} // namespace GpuLab::Harness
