#include <cmath>
#include <limits>

#include <gpulab/plot/plot.h>
#include <gpulab/testing/testing.h>

#include "plot/font.h"
#include "plot/ticks.h"

namespace GpuLab::Plot {
namespace {

std::string labelsOf(Scale scale, double least, double most) {
    std::string labels;
    for (const Tick& tick : makeRuler(scale, least, most).ticks) {
        labels += tick.label.empty() ? "" : tick.label + " ";
    }
    return labels;
}

TEST(Ticks, AreRound) {
    EXPECT_EQ(labelsOf(Scale::Linear, 0.3, 97), "0 20 40 60 80 100 ");
    EXPECT_EQ(labelsOf(Scale::Linear, -0.31, 0.3), "-0.3 -0.2 -0.1 0.0 0.1 0.2 0.3 ");
    EXPECT_EQ(labelsOf(Scale::Log10, 0.009, 120), "0.01 0.1 1 10 100 ");
    EXPECT_EQ(labelsOf(Scale::Log10, 1e-9, 1e-6), "10^-9 10^-8 10^-7 10^-6 ");
    EXPECT_EQ(labelsOf(Scale::Log2, 32, 1024), "32 64 128 256 512 1024 ");
    EXPECT_EQ(labelsOf(Scale::Log2, 0x1p16, 0x1p28), "2^16 2^18 2^20 2^22 2^24 2^26 2^28 ");
}

TEST(Ticks, AnyRangeHoldsItsDataAndHasDistinctLabels) {
    const std::vector<std::pair<double, double>> ranges{
        {5, 5},         {1e12, 1e12 + 1}, {1e-300, 1e300}, {1e-20, 3e-20},
        {1, 1 + 1e-15}, {0.7, 0.71},      {1e20, 2e20}};
    for (const Scale scale : {Scale::Linear, Scale::Log10, Scale::Log2}) {
        for (const auto& [least, most] : ranges) {
            const Ruler ruler = makeRuler(scale, least, most);
            EXPECT_GT(ruler.shareOf(least), 0);
            EXPECT_LT(ruler.shareOf(most), 1);
            std::vector<std::string> labels;
            for (const Tick& tick : ruler.ticks) {
                if (!tick.label.empty()) {
                    labels.push_back(tick.label);
                }
            }
            EXPECT_GE(labels.size(), 2U) << least;
            EXPECT_LE(labels.size(), 11U) << least;
            EXPECT_EQ(std::adjacent_find(labels.begin(), labels.end()), labels.end()) << least;
        }
    }
}

TEST(Legend, ListsASeriesWithoutPointsOnlyIfAsked) {
    Chart chart{"title", {"x"}, {"y"}, {{"seen", Style::Points, {{1, 2}}}}};
    const std::string plain = renderPng(chart);
    chart.series.push_back({"gone", Style::Crosses});
    EXPECT_TRUE(renderPng(chart) == plain);
    chart.series.back().isAlwaysListed = true;
    EXPECT_FALSE(renderPng(chart) == plain);
}

TEST(Canvas, AntiAliasesEdges) {
    Canvas canvas(10, 10);
    canvas.stroke({{{-5, 4.5F}, {5, 4.5F}, {50, 4.5F}}}, 2, Colour(0));
    EXPECT_FLOAT_EQ(canvas.at(5, 4).r, 0);
    EXPECT_FLOAT_EQ(canvas.at(5, 5).r, 0.5F);
    EXPECT_FLOAT_EQ(canvas.at(5, 6).r, 1);
}

TEST(Font, DrawsEveryPrintableCharacterWithinItsBox) {
    for (char character = '!'; character <= '~'; ++character) {
        const Lettering lettering = letter(std::string(1, character), 14);
        std::size_t points = 0;
        for (const Polyline& line : lettering.strokes) {
            for (const glm::vec2& point : line) {
                ++points;
                EXPECT_TRUE(point.x > -1.5F && point.x < lettering.width + 1.5F &&
                            point.y > -4.5F && point.y < 15.5F)
                    << character;
            }
        }
        EXPECT_GE(points, 2U) << character;
    }
}

TEST(Chart, LeavesOutPointsThatAnAxisCannotShow) {
    Chart chart{"title",
                {"x", Scale::Linear},
                {"y", Scale::Log10},
                {{"a", Style::Dashed, {{1, 1}, {2, 30}}}}};
    const std::string png = renderPng(chart);
    EXPECT_TRUE(png.starts_with("\x89PNG"));
    chart.series[0].points.push_back({3, 0});
    chart.series[0].points.push_back({std::numeric_limits<double>::quiet_NaN(), 5});
    EXPECT_TRUE(renderPng(chart) == png);
    chart.series[0].points.push_back({3, 4});
    EXPECT_FALSE(renderPng(chart) == png);
    chart.series.clear();
    EXPECT_TRUE(renderPng(chart).starts_with("\x89PNG"));
}

} // namespace
} // namespace GpuLab::Plot
