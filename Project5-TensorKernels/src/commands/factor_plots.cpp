#include "commands/factor_plots.h"

#include <fmt/format.h>

namespace TensorKernels::Driver {
namespace {

using namespace GpuLab::Plot;

// As many as there are colours.
constexpr std::size_t mostCurves = 8;

// A factor is a core whose first size is 1. The curves start with the lowest pairs of indices.
Chart chartOf(const Result& result) {
    const detail::Sizes& shape = result.array.shape;
    const std::size_t before = shape.size() == 3 ? shape.front() : 1;
    const std::size_t size = shape[shape.size() - 2];
    const std::size_t after = shape.back();
    Chart chart{result.name, {"index along the mode"}, {"value"}, {}};
    if (before * after > mostCurves) {
        chart.title += fmt::format(", the first {} of {} curves", mostCurves, before * after);
    }
    const auto addCurve = [&](std::size_t p, std::size_t q) {
        Series series{shape.size() == 3 ? fmt::format("[{}, :, {}]", p, q)
                                        : fmt::format("column {}", q),
                      size > 1 ? Style::Line : Style::Points};
        series.colour = (chart.series.size() + Blue) % mostCurves;
        std::visit(
            [&]<class T>(const std::vector<T>& values) {
                if constexpr (std::floating_point<T>) {
                    for (std::size_t i = 0; i < size; ++i) {
                        series.points.push_back(
                            {static_cast<double>(i), values[(p * size + i) * after + q]});
                    }
                }
            },
            result.array.values);
        chart.series.push_back(std::move(series));
    };
    for (std::size_t sum = 0; sum < mostCurves; ++sum) {
        for (std::size_t p = 0; p <= sum; ++p) {
            if (p < before && sum - p < after && chart.series.size() < mostCurves) {
                addCurve(p, sum - p);
            }
        }
    }
    return chart;
}

} // namespace

std::string plotFactors(const std::vector<Result>& results) {
    std::vector<Chart> charts;
    for (const Result& result : results) {
        if (result.name.find('_') != std::string::npos) {
            charts.push_back(chartOf(result));
        }
    }
    return renderPanels(charts);
}

std::string plotFitByRank(const std::vector<Point>& fits) {
    return renderPng({"CP: fit against rank",
                      {"rank"},
                      {"fit"},
                      {{"", Style::Line, fits, Blue}, {"", Style::Points, fits, Blue}}});
}

} // namespace TensorKernels::Driver
