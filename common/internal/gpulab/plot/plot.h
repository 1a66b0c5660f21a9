// Line and scatter charts as PNG, drawn without a display or a font file.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace GpuLab::Plot {

enum class Scale { Linear, Log10, Log2 };
enum class Style { Line, Dashed, Points, Crosses };

/// The places of the colours in the palette.
enum Hue : std::size_t { Grey, SkyBlue, Orange, Pink, Blue, Red, Green, Black };

struct Point {
    double x = 0;
    double y = 0;
};

struct Axis {
    std::string label;
    Scale scale = Scale::Linear;
};

struct Caption {
    Point at;
    std::string text;
};

struct Series {
    std::string name;
    Style style = Style::Line;
    /// Points that are not finite, or not positive on a log axis, are left out.
    std::vector<Point> points{};
    /// A Hue; by default the series' place in the chart.
    std::optional<std::size_t> colour{};
    /// Written beside their places, which must be among the points. One that would cover an earlier
    /// one is left out.
    std::vector<Caption> captions{};
    /// Whether the legend has it even without points.
    bool isAlwaysListed = false;
};

/// The series, with points along a function from one x to another.
Series traced(Series series, double from, double to, const std::function<double(double)>& function);

/// Text is ASCII, and `^` raises the number after it. Other characters show as `?`.
struct Chart {
    std::string title;
    Axis x;
    Axis y;
    std::vector<Series> series; ///< The legend has those with a name and points.
};

/// The bytes of a 1400 x 840 PNG file.
std::string renderPng(const Chart& chart);

/// One or more charts of that size in a PNG file, two to a row.
std::string renderPanels(const std::vector<Chart>& charts);

} // namespace GpuLab::Plot
