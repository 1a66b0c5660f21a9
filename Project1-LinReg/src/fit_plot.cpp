#include "fit_plot.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include <gpulab/philox.h>

namespace LinReg::Driver {
namespace {

using namespace GpuLab::Plot;

constexpr std::size_t grey = 0;
constexpr std::size_t skyBlue = 1;
constexpr std::size_t red = 5;

// The fitted line across the points.
Series lineAcross(const Series& points, const Fit& fit, std::string name, std::size_t colour) {
    Series line{std::move(name), Style::Line, {}, colour};
    if (!points.points.empty()) {
        const auto [least, most] = std::ranges::minmax(points.points, {}, &Point::x);
        constexpr int steps =
            50; // A line of fewer points gets markers, which would look like data.
        for (int step = 0; step <= steps; ++step) {
            const double x = std::lerp(least.x, most.x, 1.0 * step / steps);
            line.points.push_back({x, fit.slope * x + fit.intercept});
        }
    }
    return line;
}

std::string axisLabel(const std::string& name, bool isDate) {
    return isDate ? name + " (days since 1970-01-01)" : name;
}

} // namespace

void FitPlot::offer(double x, double y, std::uint32_t group) {
    const Sampled point{{x, y}, group};
    if (++offered_ <= maxPoints) {
        sample_.push_back(point);
        return;
    }
    const GpuLab::PhiloxBlock random = GpuLab::philox(seed_, 0, offered_);
    const std::uint64_t place = (std::uint64_t{random.word[0]} << 32 | random.word[1]) % offered_;
    if (place < maxPoints) {
        sample_[place] = point;
    }
}

std::string FitPlot::render(const Findings& findings) const {
    std::vector<std::uint32_t> largest(findings.groups.size());
    std::iota(largest.begin(), largest.end(), 0U);
    std::ranges::stable_sort(largest, std::greater{}, [&](auto i) { return findings.groups[i].n; });
    largest.resize(std::min(largest.size(), maxGroups));

    // The first series takes the points of all other groups.
    const bool grouped = !largest.empty();
    std::vector<Series> series{
        {grouped ? "other groups" : "data", Style::Points, {}, grouped ? grey : skyBlue}};
    series.resize(1 + largest.size(), {"", Style::Points});
    for (const Sampled& sampled : sample_) {
        const auto rank =
            static_cast<std::size_t>(std::ranges::find(largest, sampled.group) - largest.begin());
        series[rank < largest.size() ? rank + 1 : 0].points.push_back(sampled.point);
    }
    for (std::size_t rank = 0; rank < largest.size(); ++rank) {
        const std::uint32_t group = largest[rank];
        series.push_back(lineAcross(series[rank + 1], findings.groups[group],
                                    findings.groupLabels[group], rank + 1));
    }
    if (!grouped) {
        series.push_back(lineAcross(series.front(), findings.overall, "fit", red));
    }

    const std::string title = grouped ? fmt::format("{} against {}, by {}", findings.yName,
                                                    findings.xName, *findings.groupName)
                                      : equationOf(findings);
    return renderPng({title + (offered_ > maxPoints
                                   ? fmt::format(" ({} of {} points shown)", maxPoints, offered_)
                                   : ""),
                      {axisLabel(findings.xName, findings.xIsDate)},
                      {axisLabel(findings.yName, findings.yIsDate)},
                      std::move(series)});
}

} // namespace LinReg::Driver
