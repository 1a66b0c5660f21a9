// The picture of `robust_gd fit --plot`: the rows and the curves, and beside them the residuals.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include <gpulab/harness/column_roles.h>
#include <gpulab/philox.h>
#include <gpulab/plot/plot.h>

#include "commands/report.h"
#include "solve/task.h"

namespace RobustGD::Driver {
namespace {

using namespace GpuLab::Plot;
using GpuLab::Harness::axisLabel;

constexpr double maxPoints = 5000;
constexpr std::size_t maxNames = 20;
// Orange is the outliers', and Red too like it.
constexpr std::array groupHues{SkyBlue, Green, Pink, Blue, Black};

// The places of the series in a chart. Each drawn group follows.
enum Place : std::size_t { OtherGroups, OutlyingRows, FirstGroup };

// The largest groups that have a fit: as many as there are colours.
std::vector<std::uint32_t> groupsToDraw(const Findings& findings) {
    std::vector<std::uint32_t> groups(findings.fits.size());
    std::iota(groups.begin(), groups.end(), 0U);
    std::erase_if(groups, [&](auto i) { return findings.fits[i].status != Status::Ok; });
    std::ranges::stable_sort(groups, std::greater{}, [&](auto i) { return findings.fits[i].n; });
    const auto largest = std::span(groups).first(std::min(groups.size(), groupHues.size()));
    return {largest.begin(), largest.end()};
}

// The residual in scales; or as it is, if some fit is exact and so has no scale.
class Residuals {
public:
    explicit Residuals(const Findings& findings)
        : findings_(findings),
          areStandardised_(std::ranges::none_of(findings.fits, [](const Fit& fit) {
              return fit.status == Status::Ok && (fit.scale == 0 || fit.doubt == Doubt::ExactFit);
          })) {}

    bool areStandardised() const { return areStandardised_; }

    double at(std::size_t row) const {
        const Sheet& sheet = findings_.sheet;
        const double residual = sheet.y.values[row] - findings_.fittedAt(row);
        const double root = sheet.weights ? std::sqrt(sheet.weights->values[row]) : 1;
        return areStandardised_ ? root * residual / findings_.fits[findings_.groups[row]].scale
                                : residual;
    }

private:
    const Findings& findings_;
    bool areStandardised_;
};

// The rows to show, by Place, with the worst outlier first. Outliers and drawn groups are sampled
// apart, so that a few rows among millions still show.
std::vector<std::vector<std::size_t>> chooseRows(const Findings& findings,
                                                 const std::vector<std::uint32_t>& drawn) {
    std::vector<std::vector<std::size_t>> rows(FirstGroup + drawn.size());
    const double usualShare = maxPoints / static_cast<double>(findings.n);
    for (std::size_t row = 0; row < findings.sheet.rowCount; ++row) {
        const auto rank = static_cast<std::size_t>(std::ranges::find(drawn, findings.groups[row]) -
                                                   drawn.begin());
        const std::size_t place = findings.isOutlier(row) ? OutlyingRows
                                  : rank < drawn.size()   ? FirstGroup + rank
                                                          : OtherGroups;
        const std::uint64_t alike = place == OtherGroups    ? findings.n
                                    : place == OutlyingRows ? findings.outliers.size()
                                                            : findings.fits[drawn[rank]].n;
        const double share = std::max(usualShare, 200 / static_cast<double>(alike));
        if (!std::isnan(findings.robustnessWeights[row]) &&
            GpuLab::philox(findings.options.seed, 0, row).word[0] * 0x1p-32 < share) {
            rows[place].push_back(row);
        }
    }
    const Residuals residuals(findings);
    std::ranges::stable_sort(rows[OutlyingRows], std::greater{}, [&](std::size_t row) {
        return std::fmin(std::abs(residuals.at(row)), HUGE_VAL);
    });
    return rows;
}

// Whether a point is so far off that all the others would fall on one line.
bool isWild(const Point& point, const Point& least, const Point& most) {
    const auto isBeyond = [](double value, double low, double high) {
        const double reach = 10 * (high - low);
        return reach > 0 && (value < low - reach || value > high + reach);
    };
    return isBeyond(point.x, least.x, most.x) || isBeyond(point.y, least.y, most.y);
}

// A series of points for each Place. Wild outliers are left out, and the legend says so.
template <class PointOf>
std::vector<Series> scatter(const Findings& findings, const std::vector<std::uint32_t>& drawn,
                            const std::vector<std::vector<std::size_t>>& rows, PointOf pointOf) {
    const Sheet& sheet = findings.sheet;
    std::vector<Series> series{{"other groups", Style::Points, {}, Grey},
                               {"outliers", Style::Crosses, {}, Orange}};
    for (std::size_t rank = 0; rank < drawn.size(); ++rank) {
        series.push_back({sheet.group ? findings.nameOfGroup(drawn[rank]) : "inliers",
                          Style::Points,
                          {},
                          groupHues.at(rank)});
    }
    Point least{HUGE_VAL, HUGE_VAL};
    Point most{-HUGE_VAL, -HUGE_VAL};
    for (std::size_t place = 0; place < series.size(); ++place) {
        for (const std::size_t row :
             place == OutlyingRows ? std::span<const std::size_t>() : rows[place]) {
            const Point point = series[place].points.emplace_back(pointOf(row));
            least = {std::min(least.x, point.x), std::min(least.y, point.y)};
            most = {std::max(most.x, point.x), std::max(most.y, point.y)};
        }
    }
    Series& outliers = series[OutlyingRows];
    for (const std::size_t row : rows[OutlyingRows]) {
        if (const Point point = pointOf(row); !isWild(point, least, most)) {
            outliers.points.push_back(point);
            if (sheet.label && outliers.captions.size() < maxNames) {
                outliers.captions.push_back({point, std::string(sheet.label->texts->at(row))});
            }
        }
    }
    if (outliers.points.size() < rows[OutlyingRows].size()) {
        outliers.name += outliers.points.empty() ? " (all out of view)" : " (some out of view)";
        outliers.isAlwaysListed = true;
    }
    return series;
}

Chart fitChart(const Findings& findings, const std::vector<std::uint32_t>& drawn,
               const std::vector<std::vector<std::size_t>>& rows) {
    const Sheet& sheet = findings.sheet;
    const Column& x = sheet.x.front();
    const bool hasOneX = sheet.x.size() == 1 && !x.isCategory();
    std::vector<Series> series = scatter(findings, drawn, rows, [&](std::size_t row) {
        return Point{hasOneX ? x.values[row] : findings.fittedAt(row), sheet.y.values[row]};
    });
    // A curve spans its inliers: beyond them a polynomial would soon fill the picture.
    for (std::size_t rank = 0; rank < drawn.size(); ++rank) {
        if (const std::vector<Point>& inliers = series[FirstGroup + rank].points;
            !inliers.empty()) {
            const auto [least, most] = std::ranges::minmax(inliers, {}, &Point::x);
            const Fit& fit = findings.fits[drawn[rank]];
            series.push_back(traced(
                {sheet.group ? "" : "fit",
                 Style::Line,
                 {},
                 sheet.group ? groupHues.at(rank) : Black},
                least.x, most.x, [&](double at) { return hasOneX ? fit.predict({&at, 1}) : at; }));
        }
    }
    const std::string across = hasOneX ? x.name : "fitted " + sheet.y.name;
    return {fmt::format("{} against {}: {} outlier(s) in {} rows{}", sheet.y.name, across,
                        findings.outliers.size(), findings.n,
                        static_cast<double>(findings.n) > maxPoints ? " (a sample is shown)" : ""),
            {axisLabel(across, hasOneX ? x.holdsDates : sheet.y.holdsDates)},
            {axisLabel(sheet.y.name, sheet.y.holdsDates)},
            std::move(series)};
}

Chart residualChart(const Findings& findings, const std::vector<std::uint32_t>& drawn,
                    const std::vector<std::vector<std::size_t>>& rows) {
    using RobustGD::detail::cutoff;
    const Residuals residuals(findings);
    std::vector<Series> series = scatter(findings, drawn, rows, [&](std::size_t row) {
        return Point{findings.fittedAt(row), residuals.at(row)};
    });
    double left = HUGE_VAL;
    double right = -HUGE_VAL;
    for (const Series& each : series) {
        for (const Point& point : each.points) {
            left = std::min(left, point.x);
            right = std::max(right, point.x);
        }
    }
    if (residuals.areStandardised()) {
        series.push_back(traced({fmt::format("{} scales", cutoff), Style::Dashed, {}, Grey}, left,
                                right, [](double) { return cutoff; }));
        series.push_back(
            traced({"", Style::Dashed, {}, Grey}, left, right, [](double) { return -cutoff; }));
    }
    const Column& y = findings.sheet.y;
    const std::string upward = residuals.areStandardised() ? "standardised residual" : "residual";
    return {upward + " against fitted " + y.name,
            {axisLabel("fitted " + y.name, y.holdsDates)},
            {upward},
            std::move(series)};
}

} // namespace

std::string plotOf(const Findings& findings) {
    const std::vector<std::uint32_t> drawn = groupsToDraw(findings);
    const auto rows = chooseRows(findings, drawn);
    return renderPanels({fitChart(findings, drawn, rows), residualChart(findings, drawn, rows)});
}

} // namespace RobustGD::Driver
