// The picture of `robust_gd fit --plot`.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include <gpulab/harness/column_roles.h>
#include <gpulab/philox.h>
#include <gpulab/plot/plot.h>

#include "report.h"

namespace RobustGD::Driver {
namespace {

using namespace GpuLab::Plot;
using GpuLab::Harness::axisLabel;

constexpr double maxPoints = 5000;
constexpr std::array groupHues{SkyBlue, Green, Pink, Blue, Red, Black};

// The largest groups that have a fit: as many as there are colours.
std::vector<std::uint32_t> groupsToDraw(const Findings& findings) {
    std::vector<std::uint32_t> groups(findings.fits.size());
    std::iota(groups.begin(), groups.end(), 0U);
    std::erase_if(groups, [&](auto i) { return findings.fits[i].status != Status::Ok; });
    std::ranges::stable_sort(groups, std::greater{}, [&](auto i) { return findings.fits[i].n; });
    groups.resize(std::min(groups.size(), groupHues.size()));
    return groups;
}

} // namespace

std::string plotOf(const Findings& findings) {
    const Sheet& sheet = findings.sheet;
    const bool hasOneX = sheet.x.size() == 1;
    const std::vector<std::uint32_t> drawn = groupsToDraw(findings);
    std::vector<Series> series{{"other groups", Style::Points, {}, Grey},
                               {"outliers", Style::Points, {}, Orange}};
    for (std::size_t rank = 0; rank < drawn.size(); ++rank) {
        series.push_back({sheet.groupName ? sheet.labels[drawn[rank]] : "inliers",
                          Style::Points,
                          {},
                          groupHues.at(rank)});
    }

    // Outliers are sampled apart, so that a few among millions still show.
    const auto outliers = static_cast<double>(findings.outliers.size());
    const double inlierShare = maxPoints / static_cast<double>(findings.n);
    const double outlierShare = std::max(inlierShare, 100 / std::max(outliers, 1.0));
    for (std::size_t row = 0; row < sheet.rowCount(); ++row) {
        const bool isOutlier = findings.isOutlier(row);
        if (GpuLab::philox(findings.options.seed, 0, row).word[0] * 0x1p-32 >=
            (isOutlier ? outlierShare : inlierShare)) {
            continue;
        }
        const Point point{hasOneX ? sheet.x[0].values[row] : findings.fittedAt(row),
                          sheet.y.values[row]};
        const auto rank =
            static_cast<std::size_t>(std::ranges::find(drawn, sheet.groups[row]) - drawn.begin());
        if (!std::isnan(point.x) && !std::isnan(point.y)) {
            series[isOutlier ? 1 : rank < drawn.size() ? 2 + rank : 0].points.push_back(point);
        }
    }

    // A curve spans its inliers: beyond them a polynomial would soon fill the picture.
    for (std::size_t rank = 0; rank < drawn.size(); ++rank) {
        if (const std::vector<Point>& inliers = series[2 + rank].points; !inliers.empty()) {
            const auto [least, most] = std::ranges::minmax(inliers, {}, &Point::x);
            const Fit& fit = findings.fits[drawn[rank]];
            series.push_back(traced({sheet.groupName ? "" : "fit",
                                     Style::Line,
                                     {},
                                     sheet.groupName ? groupHues.at(rank) : Black},
                                    least.x, most.x,
                                    [&](double x) { return hasOneX ? fit.predict({&x, 1}) : x; }));
        }
    }
    const std::string across = hasOneX ? sheet.x[0].name : "fitted " + sheet.y.name;
    return renderPng({fmt::format("{} against {}: {} outlier(s) in {} rows{}", sheet.y.name, across,
                                  findings.outliers.size(), findings.n,
                                  inlierShare < 1 ? " (a sample is shown)" : ""),
                      {axisLabel(across, hasOneX ? sheet.x[0].holdsDates : sheet.y.holdsDates)},
                      {axisLabel(sheet.y.name, sheet.y.holdsDates)},
                      std::move(series)});
}

} // namespace RobustGD::Driver
