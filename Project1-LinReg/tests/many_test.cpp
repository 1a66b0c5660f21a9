#include <cmath>

#include "points.h"

namespace LinReg {
namespace {

using GpuLab::InputError;
using GpuLab::Testing::throwsWith;
using Offsets = std::vector<std::uint64_t>;

class Many : public GpuLab::Testing::DeviceTest {
protected:
    static void expectEachSeriesRight(const Offsets& offsets, bool weighted) {
        const Cloud cloud(offsets.back() + 3);
        const Points points =
            weighted ? Points{cloud.x, cloud.y, cloud.weights} : Points{cloud.x, cloud.y};
        const std::vector<Fit> fits = fitSeries(points, offsets, {.device = GetParam()});
        ASSERT_EQ(fits.size(), offsets.size() - 1);
        for (std::size_t i = 0; i < fits.size(); ++i) {
            const std::size_t size = offsets[i + 1] - offsets[i];
            const auto part = [&](const Doubles& all) {
                return std::span(all).subspan(offsets[i], size);
            };
            if (size < 2) {
                ASSERT_EQ(fits[i].status, Status::TooFewPoints);
                ASSERT_EQ(fits[i].n, size);
            } else {
                ASSERT_TRUE(matches(fits[i], part(cloud.x), part(cloud.y),
                                    weighted ? part(cloud.weights) : std::span<const double>{}))
                    << "series " << i;
            }
        }
    }
};
GPULAB_ON_BOTH_DEVICES(Many);

TEST_P(Many, SmallSeriesThatEndOnAndAroundTheCuts) {
    for (const bool weighted : {false, true}) {
        expectEachSeriesRight({5, 5, 6, 8, 8191, 8192, 8192, 8195, 16384, 41000, 41000}, weighted);
    }
}

TEST_P(Many, SeriesOfEveryAverageLength) {
    for (const double longest : {12.0, 80.0, 300.0, 3000.0}) {
        Offsets offsets{0};
        while (offsets.back() < 60'000) {
            offsets.push_back(offsets.back() +
                              static_cast<std::uint64_t>(longest * uniform(5, offsets.size())));
        }
        expectEachSeriesRight(offsets, false);
    }
}

TEST_P(Many, OneSeriesLongerThanAWindowAmongMoreThanARoundOfShortOnes) {
    Offsets offsets{0, 3, 3'100'000};
    while (offsets.size() < 140'000) {
        offsets.push_back(offsets.back() + (offsets.size() % 50 == 0 ? 5 : 0));
    }
    expectEachSeriesRight(offsets, false);
}

TEST_P(Many, ABadSeriesDoesNotSpoilTheOthers) {
    const Doubles x{1, 2, 4, 4, 1, NAN, 3, 1, 2, 0, 1};
    const Doubles y{3, 5, 1, 2, 1, 2, 3, INFINITY, 1, 7, 4};
    const std::vector<Fit> fits =
        fitSeries({x, y}, Offsets{0, 2, 4, 7, 9, 11}, {.device = GetParam()});
    EXPECT_EQ(fits[0].slope, 2);
    EXPECT_EQ(fits[1].status, Status::ConstantX);
    EXPECT_EQ(fits[2].status, Status::NotANumber);
    EXPECT_EQ(fits[3].status, Status::Infinite);
    EXPECT_TRUE(std::isnan(fits[3].slope));
    EXPECT_EQ(fits[4].slope, -3);
}

TEST_P(Many, GroupsInAnyOrderMatchTheirOwnFits) {
    const Cloud cloud(300'000);
    std::vector<std::uint32_t> groups;
    std::vector<Cloud> apart(41, Cloud(0));
    for (std::size_t i = 0; i < cloud.x.size(); ++i) {
        groups.push_back(static_cast<std::uint32_t>(40 * std::pow(uniform(6, i), 3)));
        apart[groups.back()].x.push_back(cloud.x[i]);
        apart[groups.back()].y.push_back(cloud.y[i]);
        apart[groups.back()].weights.push_back(cloud.weights[i]);
    }
    const std::vector<Fit> fits =
        fitGroups({cloud.x, cloud.y, cloud.weights}, groups, 41, {.device = GetParam()});
    for (std::size_t group = 0; group < 40; ++group) {
        EXPECT_TRUE(matches(fits[group], apart[group].x, apart[group].y, apart[group].weights));
    }
    EXPECT_EQ(fits[40].status, Status::TooFewPoints);
}

TEST_P(Many, BadOffsetsAndGroupsAreRefused) {
    const Doubles x{1, 2, 3};
    const Options options{.device = GetParam()};
    using Groups = std::vector<std::uint32_t>;
    EXPECT_TRUE(fitSeries({x, x}, {}, options).empty());
    EXPECT_EQ(fitSeries({x, x}, Offsets{1, 1}, options).at(0).status, Status::TooFewPoints);
    EXPECT_TRUE(throwsWith<InputError>([&] { fitSeries({x, x}, Offsets{0, 4}, options); },
                                       "offsets[1] is 4"));
    EXPECT_TRUE(
        throwsWith<InputError>([&] { fitSeries({x, x}, Offsets{2, 1}, options); }, "never fall"));
    EXPECT_TRUE(throwsWith<InputError>([&] { fitGroups({x, x}, Groups{0, 2, 0}, 2, options); },
                                       "groups[1] is 2"));
    EXPECT_TRUE(
        throwsWith<InputError>([&] { fitGroups({x, x}, Groups{0}, 2, options); }, "groups has 1"));
}

} // namespace
} // namespace LinReg
