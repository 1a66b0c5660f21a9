// Line and scatter charts as PNG, drawn without a display or a font file.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace GpuLab::Plot {

enum class Scale { Linear, Log10, Log2 };
enum class Style { Line, Dashed, Points };

struct Point {
    double x = 0;
    double y = 0;
};

struct Axis {
    std::string label;
    Scale scale = Scale::Linear;
};

struct Series {
    std::string name;
    Style style = Style::Line;
    /// Points that are not finite, or not positive on a log axis, are left out.
    std::vector<Point> points{};
    /// Of the eight colours, from 0; by default the series' place in the chart.
    std::optional<std::size_t> colour{};
};

/// Text is ASCII, and `^` raises the number after it. Other characters show as `?`.
struct Chart {
    std::string title;
    Axis x;
    Axis y;
    std::vector<Series> series; ///< One with no name or no points is not in the legend.
};

/// The bytes of a 1400 x 840 PNG file.
std::string renderPng(const Chart& chart);

} // namespace GpuLab::Plot
