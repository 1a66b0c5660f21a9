#include <cmath>
#include <numeric>
#include <sstream>

#include <gpulab/files/file.h>
#include <gpulab/harness/json.h>
#include <gpulab/testing/testing.h>

#include "commands/commands.h"
#include "commands/findings.h"

namespace RobustGD::Driver {
namespace {

using GpuLab::Files::readFile;
using GpuLab::Harness::Json;
using namespace GpuLab::Testing;
using Words = std::vector<std::string>;
using Rows = std::vector<int>;

Output runFit(const std::string& path, Words flags) {
    flags.insert(flags.begin(), {"fit", path});
    return runProgram({"robust_gd", "", {}, {fitCommand()}}, flags);
}

void expectDigits(const Json& found, const std::vector<double>& expected, int digits) {
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) {
        EXPECT_NEAR(found[i].get<double>(), expected[i],
                    std::abs(expected[i]) * std::pow(10, -digits));
    }
}

class RealData : public DeviceTest {
protected:
    void SetUp() override {
        DeviceTest::SetUp();
        if (!dataFile("robust/phones.csv")) {
            GTEST_SKIP() << "GPULAB_DATA_DIR is not set";
        }
    }

    static Json fitFile(const std::string& name, const Words& flags) {
        return fitPath(*dataFile(name), flags);
    }

    static Json fitPath(const std::string& path, Words flags) {
        const std::string device = GetParam() == GpuLab::Device::Gpu ? "gpu" : "cpu";
        flags.insert(flags.end(), {"--json", "--device", device});
        const Output output = runFit(path, flags);
        EXPECT_EQ(output.status, 0) << output.err;
        Json json = Json::parse(output.out);
        EXPECT_EQ(json["device"], device);
        EXPECT_EQ(json["converged"], true);
        return json;
    }
};
GPULAB_ON_BOTH_DEVICES(RealData);

// The subsets and outliers are those of ltsReg in R's robustbase.
TEST_P(RealData, LtsFindsThePublishedSubsets) {
    for (const char* seed : {"1", "2", "565"}) {
        const Json stars = fitFile("robust/starsCYG.csv", {"--method", "lts", "--seed", seed});
        EXPECT_EQ(stars["subset"], Json(Rows{2,  4,  6,  10, 13, 15, 17, 19, 21, 22, 25, 27, 28,
                                             29, 33, 35, 36, 38, 39, 41, 42, 43, 44, 45, 46}));
        EXPECT_EQ(stars["outliers"], Json(Rows{7, 9, 11, 20, 30, 34}));
        expectDigits(stars["coefficients"], {-13.623990304481586, 4.219182102025975}, 10);
        const Json plant = fitFile("robust/stackloss.csv", {"--x", "2,3,4", "--y", "stack.loss",
                                                            "--method", "lts", "--seed", seed});
        EXPECT_EQ(plant["subset"], Json(Rows{5, 6, 7, 8, 9, 10, 11, 12, 15, 16, 17, 18, 19}));
        EXPECT_EQ(plant["outliers"], Json(Rows{1, 3, 4, 21}));
    }
}

TEST_P(RealData, AutoFlagsTheGiantStarsAndTheYearsCountedInMinutes) {
    for (const char* seed : {"1", "2", "565"}) {
        const auto flags = [&](const char* name, const Rows& known, std::size_t most) {
            const Rows found = fitFile(name, {"--seed", seed})["outliers"].get<Rows>();
            return std::ranges::includes(found, known) && found.size() <= most;
        };
        EXPECT_TRUE(flags("robust/starsCYG.csv", {11, 20, 30, 34}, 6));
        EXPECT_TRUE(flags("robust/phones.csv", {15, 16, 17, 18, 19, 20}, 8));
    }
}

std::string withRowsReversed(const std::string& csv) {
    Words lines;
    std::istringstream stream(csv);
    for (std::string each; std::getline(stream, each);) {
        lines.push_back(each + "\n");
    }
    return std::accumulate(lines.rbegin(), lines.rend() - 1, lines.front());
}

// The root mean square distance between two fits' values on a file's rows. `terms` has the rows.
double distanceOf(const std::vector<std::vector<double>>& terms, const Json& one,
                  const Json& other) {
    double squares = 0;
    for (const std::vector<double>& row : terms) {
        double difference = 0;
        for (std::size_t j = 0; j < row.size(); ++j) {
            difference += row[j] * (one.at(j).get<double>() - other.at(j).get<double>());
        }
        squares += difference * difference;
    }
    return std::sqrt(squares / static_cast<double>(terms.size()));
}

// What each coefficient multiplies, in each complete row.
std::vector<std::vector<double>> termsOf(const std::string& path, const ColumnFlags& flags) {
    Source source(path, {});
    const Sheet sheet = readSheet(source, flags, false);
    const Design design(sheet, false);
    std::vector<std::vector<double>> terms;
    for (std::size_t row = 0; row < sheet.rowCount; ++row) {
        std::vector<double> values{1};
        for (const std::span<const double> column : design.columns()) {
            values.push_back(column[row]);
        }
        if (!std::isnan(std::accumulate(values.begin(), values.end(), sheet.y.values[row]))) {
            terms.push_back(values);
        }
    }
    return terms;
}

// The expected figures are those of lm, and of lmrob in its two settings, in R.
TEST_P(RealData, AutoAgreesWithLmrobAndOlsWithLmOnTextbookTables) {
    const TemporaryFolder folder;
    const Json tables = Json::parse(readFile(dataFile("textbook/expected.json").value()));
    ASSERT_EQ(tables.size(), 20U);
    for (const auto& [name, expected] : tables.items()) {
        SCOPED_TRACE(name);
        const std::string path = *dataFile("textbook/" + name + ".csv");
        std::string x;
        for (const Json& column : expected["x"]) {
            x += (x.empty() ? "" : ",") + column.get<std::string>();
        }
        const std::string y = expected["y"];
        const auto terms = termsOf(path, {x, y, "", "", ""});
        const Json found = fitPath(path, {"--x", x, "--y", y});
        double nearest = HUGE_VAL;
        double mostOutliers = 0;
        for (const Json& peer : {expected["lmrob"], expected["lmrob_ks2014"]}) {
            nearest = std::min(nearest, distanceOf(terms, found["coefficients"], peer["coef"]) /
                                            peer["scale"].get<double>());
            mostOutliers = std::max(mostOutliers, peer["outliers"].get<double>());
        }
        EXPECT_LT(nearest, 0.5);
        EXPECT_LE(static_cast<double>(found["outliers"].size()), 1.5 * mostOutliers + 3);

        const Json again = fitPath(folder.write("r.csv", withRowsReversed(readFile(path))),
                                   {"--x", x, "--y", y, "--seed", "1"});
        EXPECT_LT(distanceOf(terms, found["coefficients"], again["coefficients"]),
                  0.1 * found["scale"].get<double>());
        expectDigits(fitPath(path, {"--x", x, "--y", y, "--method", "ols"})["stderr"],
                     expected["lm"]["stderr"].get<std::vector<double>>(), 6);
    }
}

TEST_P(RealData, AutoFlagsFewRowsOfManyRareCategoriesAndWarnsOfAFloor) {
    EXPECT_LE(fitFile("cases/levels.csv", {"--x", "."})["outliers"].size(), 8U);
    EXPECT_TRUE(holds(fitFile("cases/floor.csv", {})["warning"], "fit exactly"));
}

// As rlm of R's MASS prints it.
TEST_P(RealData, HuberMatchesThePublishedFit) {
    const Json plant = fitFile("robust/stackloss.csv",
                               {"--x", "Air.Flow, Water.Temp, Acid.Conc.", "--method", "huber"});
    expectDigits(plant["coefficients"], {-41.0265, 0.8294, 0.9261, -0.1278}, 3);
    EXPECT_NEAR(plant["scale"].get<double>(), 2.441, 0.001);
}

TEST_P(RealData, OlsMatchesNistsCertifiedValues) {
    const auto ols = [](const std::string& name, const char* x, const char* degree) {
        return fitFile("regression/nist/" + name + ".dat",
                       {"--y", "1", "--x", x, "--degree", degree, "--method", "ols"});
    };
    expectDigits(ols("Pontius", "2", "2")["coefficients"],
                 {0.673565789473684e-3, 0.732059160401003e-6, -0.316081871345029e-14}, 11);
    expectDigits(ols("Wampler1", "2", "5")["coefficients"], {1, 1, 1, 1, 1, 1}, 9);
    const Json longley = ols("Longley", "2,3,4,5,6,7", "1");
    expectDigits(longley["coefficients"],
                 {-3482258.63459582, 15.0618722713733, -0.358191792925910e-1, -2.02022980381683,
                  -1.03322686717359, -0.511041056535807e-1, 1829.15146461355},
                 11);
    EXPECT_NEAR(longley["scale"].get<double>(), 304.854073561965, 1e-8);
}

class Command : public testing::Test {
protected:
    Output runOn(const std::string& text, const Words& flags = {}) const {
        return runFit(folder_.write("t.csv", text), flags);
    }

    TemporaryFolder folder_;
};

constexpr const char* line = "t,v\n0,1\n1,NA\n2,5\n3,99\n4,9\n5,11\n6,13\n";

TEST_F(Command, CountsDroppedRowsAmongTheDataRows) {
    EXPECT_EQ(runOn(line).out, "v = 1 + 2 * t\nscale of the noise: 0\n\n"
                               "  term      estimate  std. error  t  p\n"
                               "  constant         1           0  -  -\n"
                               "  t                2           0  -  -\n\n"
                               "robust r2: 1, with 4 degrees of freedom\n\n"
                               "6 rows (1 more dropped for a missing value), by auto on the CPU\n"
                               "1 outlier(s): data row(s) 4\n");
    const Json json = Json::parse(runOn(line, {"--json"}).out);
    EXPECT_EQ(json["n"], 6);
    EXPECT_EQ(json["dropped"], 1);
    EXPECT_EQ(json["outliers"], Json(Rows{4}));
    EXPECT_TRUE(
        runOn(line, {"-o", "-"})
            .out.starts_with("row,t,v,fitted,residual,outlier,weight\n1,0,1,1,0,0,1\n2,1,,3,,,\n"
                             "3,2,5,5,0,0,1\n4,3,99,7,92,1,0\n"));
    EXPECT_TRUE(holds(runOn(line).err, "warning: over half of the rows fit exactly"));
}

TEST_F(Command, FitsTheGoodGroupsAndKeepsLabelsAsText) {
    const std::string text = "g,x,y\n=a,0,1\n\"b,c\",1,1\n=a,1,3\n=a,2,-50\n,9,9\n=a,3,7\n=a,4,9\n";
    const Output output = runOn(text, {"--group", "g", "--json", "-o", folder_.path("o.csv"),
                                       "--plot", folder_.path("p.png")});
    const Json json = Json::parse(output.out);
    EXPECT_EQ(json["dropped"], 1);
    EXPECT_EQ(json["outliers"], Json(Rows{4}));
    expectDigits(json["groups"][0]["coefficients"], {1, 2}, 13);
    EXPECT_TRUE(json["groups"][1]["coefficients"].is_null());
    EXPECT_TRUE(holds(json["groups"][1]["error"], "too few rows"));
    EXPECT_TRUE(holds(output.err, "no fit for 1 of the 2 groups"));
    EXPECT_TRUE(holds(readFile(folder_.path("o.csv")), "\n1,'=a,0,1,1,0,0,1\n2,\"b,c\",1,1,,,,\n"));
    EXPECT_TRUE(readFile(folder_.path("p.png")).starts_with("\x89PNG"));
    EXPECT_TRUE(holds(runOn(text, {"--group", "g"}).out, "b,c: too few rows"));
}

// cost = 10 + 2 * days since 2024-01-01 + 5 if the shop is west, but for Eve's. No complete row is
// north.
constexpr const char* shops =
    ",who,day,shop,cost\n0,Ann,1 Jan 2024,west,15\n1,Bo,2 Jan 2024,east,12\n"
    "2,Cy,3 Jan 2024,west,19\n3,Di,4 Jan 2024,east,16\n"
    "4,Eve,5 Jan 2024,west,70\n5,Flo,6 Jan 2024,east,20\n"
    "6,Gus,7 Jan 2024,west,27\n7,Hal,8 Jan 2024,north,\n";

TEST_F(Command, TakesTextAsCategoriesAndNamesTheOutliers) {
    const Words flags{"--x", ".", "--y", "cost", "--label", "who"};
    const auto with = [&](Words more) {
        more.insert(more.end(), flags.begin(), flags.end());
        return runOn(shops, more).out;
    };
    const Json json = Json::parse(with({"--json"}));
    EXPECT_EQ(json["terms"], Json(Words{"constant", "day", "shop[west]"}));
    expectDigits(json["coefficients"], {10 - 2 * 19723, 2, 5}, 10);
    EXPECT_EQ(json["outlier_labels"], Json(Words{"Eve"}));
    EXPECT_TRUE(holds(with({}), "1 outlier(s): Eve (5)\n"));
    EXPECT_TRUE(
        with({"-o", "-"})
            .starts_with(
                "row,who,day,shop,cost,fitted,residual,outlier,weight\n1,Ann,1 Jan 2024,west,15,"));

    with({"--plot", folder_.path("named.png")});
    runOn(shops, {"--x", "day,shop", "--y", "cost", "--plot", folder_.path("plain.png")});
    EXPECT_GT(readFile(folder_.path("named.png")).size(),
              readFile(folder_.path("plain.png")).size());
}

TEST_F(Command, FitsWeightedMeansWithNoIntercept) {
    const std::string text = "kind,y,weight\na,1,3\na,5,1\nb,7,1\nb,9,1\nb,1000,0\n";
    Words flags{"--x",      "kind", "--weights", "weight", "--no-intercept",
                "--method", "ols",  "--json"};
    const Json json = Json::parse(runOn(text, flags).out);
    EXPECT_EQ(json["terms"], Json(Words{"constant", "kind[a]", "kind[b]"}));
    expectDigits(json["coefficients"], {0, 2, 8}, 13);
    EXPECT_TRUE(json["stderr"][0].is_null());
    EXPECT_NEAR(json["stderr"][1].get<double>(), std::sqrt((12.0 + 2) / 2 / 4), 1e-13);
    flags.back() = "--output=-";
    EXPECT_TRUE(
        holds(runOn(text, flags).out, "y,weight,fitted,residual,outlier,robustness_weight\n"));
}

TEST_F(Command, TellsAWeightOfZeroFromAMissingValue) {
    const Output output =
        runOn("x,y,w\n1,2,1\n2,4,1\n3,7,1\n4,8,0\n5,9,0\n6,,1\n", {"--weights", "w"});
    EXPECT_TRUE(holds(output.err, "dropped 1 for a missing value"));
    EXPECT_TRUE(holds(output.err, "dropped 2 for a weight of 0"));
}

TEST_F(Command, WritesNoColumnNameTwice) {
    const Output output = runOn("row,row_2,fitted\n1,5,2\n2,3,4\n3,9,7\n4,1,8\n5,2,9\n",
                                {"--x", "row,row_2", "--y", "fitted", "-o", "-"});
    EXPECT_TRUE(holds(output.out, "row_3,row,row_2,fitted,fitted_2,residual,outlier,weight\n"));
}

TEST_F(Command, PredictsNewRows) {
    const auto predict = [&](const char* text, const std::string& rows, Words flags) {
        flags.insert(flags.end(), {"--predict", folder_.write("new.csv", rows)});
        return runOn(text, flags);
    };
    EXPECT_EQ(predict(line, "t\r\n10\r\nNA\r\n", {"-o", "-"}).out, "row,t,fitted\n1,10,21\n2,,\n");
    EXPECT_EQ(predict(line, "10\n", {"-o", "-"}).out, "row,t,fitted\n1,10,21\n");
    EXPECT_TRUE(holds(predict(line, "t,u\n10,0\n", {}).out, "21\n"));
    EXPECT_TRUE(holds(predict(line, "s,u\n10,0\n", {}).err, "needs one column \"t\""));
    for (const char* header : {"t", "t\n", "t\n\n", "t,u\n"}) {
        EXPECT_TRUE(holds(predict(line, header, {}).err, "has a header, but no rows"));
    }
    EXPECT_TRUE(holds(predict(line, "1,2\n3,4\n", {}).err, "has no header"));
    EXPECT_TRUE(holds(predict(line, "t\n2024-01-01\n", {}).err, "dates in only one"));

    const Words flags{"--x", "day,shop", "--y", "cost", "--json"};
    const auto predicted = [](const Output& output) {
        return Json::parse(output.out)["predictions"];
    };
    expectDigits(predicted(predict(shops, "shop,day\nwest,2024-01-11\n", flags)), {35}, 10);
    EXPECT_TRUE(holds(predict(shops, "shop,day\nnorth,2024-01-11\n", flags).err,
                      "new.csv:2: column \"shop\" holds \"north\", which no fitted row has"));
    const Json byGroup =
        predicted(predict(shops, "shop,day\neast,2024-01-11\nsouth,2024-01-11\n",
                          {"--x", "day", "--y", "cost", "--group", "shop", "--json"}));
    EXPECT_NEAR(byGroup.at(0).get<double>(), 30, 1e-9);
    EXPECT_TRUE(byGroup.at(1).is_null());
}

TEST_F(Command, ShowsAPolynomialFarFromZeroAboutItsCentre) {
    std::string text;
    for (int i = -3; i <= 3; ++i) {
        text += std::to_string(1'700'000'000 + i) + "," + std::to_string(5 + i * i) + "\n";
    }
    const Output output = runOn(text, {"--degree", "2"});
    EXPECT_TRUE(holds(output.out, " + 1 * (column 1 - 1700000000)^2\n"));
    EXPECT_TRUE(holds(runOn(text, {"--degree", "2", "--json"}).err, "centred_coefficients"));
}

TEST_F(Command, RefusesWithTheCauseAndWritesNothing) {
    const std::string wide = "a,b,c,y\n1,2,5,3\n2,4,5,1\n3,6,5,4\n4,8,5,1\n5,10,5,9\n";
    const std::string out = folder_.path("o.csv");
    const auto refuses = [&](const std::string& text, Words flags, const char* cause) {
        flags.insert(flags.end(), {"-o", out});
        const Output output = runOn(text, flags);
        EXPECT_EQ(output.status, 2) << cause;
        EXPECT_TRUE(holds(output.err, cause));
        EXPECT_FALSE(std::filesystem::exists(out));
    };
    refuses(wide, {"--x", "a,b"}, "b is constant, or collinear with the columns before it");
    refuses(wide, {"--x", "c"}, "c is constant");
    refuses(wide, {"--x", "a,a"}, "are both column 1");
    refuses(wide, {"--x", "a,"}, "comma");
    refuses(wide, {}, "with --x");
    refuses(wide, {"--x", "a,b", "--degree", "2"}, "a polynomial takes one predictor");
    refuses(wide, {"--x", "a", "--degree", "4"}, "too few rows: 5 coefficient(s) need at least 6");
    refuses("0,1\n0,2\n1,3\n1,4\n", {"--degree", "2"}, "lower --degree");
    refuses("x,y\n0,1\n1,inf\n2,3\n", {}, "t.csv:3: column \"y\"");
    refuses(shops, {"--x", ".", "--y", "cost"}, "name the rows by it with --label");
    refuses(shops, {"--x", "."}, "--x . needs --y");
    refuses("x,y,w\n0,1,1\n1,2,-1\n", {"--weights", "w"}, "t.csv:3: column \"w\" is negative");
    refuses(line, {"--no-intercept", "--method", "trimmed-gd"}, "always fits an intercept");
    refuses(line, {"--epsilon", "0.7"}, "from 0 to 0.5");
    refuses(line, {"--epsilon", "30%"}, "not a number");
    refuses(line, {"--batch", "0"}, "from 1 to 1024");
    refuses(line, {"--method", "ransac"}, "trimmed-gd");
    refuses(line, {"--method", "trimmed-gd", "--learning-rate", "100"}, "diverged");
    refuses(line, {"--plot", out}, "the same file");
    EXPECT_TRUE(holds(runOn(line, {"-o", folder_.path("t.csv")}).err, "would overwrite"));
}

} // namespace
} // namespace RobustGD::Driver
