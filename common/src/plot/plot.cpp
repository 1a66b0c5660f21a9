// A chart's layout: the frame, the axes, the series and the legend.
#include <gpulab/plot/plot.h>

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>

#include "font.h"
#include "text.h"
#include "ticks.h"

namespace GpuLab::Plot {
namespace {

constexpr int imageHeight = 840;
constexpr float maxLegendText = 330;
constexpr std::size_t maxMarkedPoints = 40;

// Okabe and Ito's colours, which colour-blind readers can tell apart, with grey for their yellow.
Colour colourOf(std::size_t series) {
    constexpr std::array palette{0x777777U, 0x56B4E9U, 0xE69F00U, 0xCC79A7U,
                                 0x0072B2U, 0xD55E00U, 0x009E73U, 0x000000U};
    return fromHex(palette[series % palette.size()]);
}

std::vector<Polyline> dashesOf(const Polyline& line) {
    constexpr float dash = 9;
    constexpr float period = 17;
    std::vector<Polyline> dashes;
    float phase = 0;
    for (std::size_t i = 1; i < line.size(); ++i) {
        const float length = glm::distance(line[i - 1], line[i]);
        const auto at = [&](float distance) {
            return glm::mix(line[i - 1], line[i], glm::clamp(distance / length, 0.0F, 1.0F));
        };
        for (int k = 0; length > 0 && static_cast<float>(k) * period - phase < length; ++k) {
            const float start = static_cast<float>(k) * period - phase;
            if (start + dash > 0) {
                dashes.push_back({at(start), at(start + dash)});
            }
        }
        phase = std::fmod(phase + length, period);
    }
    return dashes;
}

// A shape for each series too, for a page printed in grey.
Polyline markerAt(glm::vec2 centre, std::size_t series) {
    constexpr std::array corners{12, 4, 3, 4, 3};
    constexpr std::array turns{0.0F, 0.125F, -0.25F, 0.0F, 0.25F};
    const std::size_t shape = series % corners.size();
    Polyline outline;
    for (int corner = 0; corner <= corners[shape]; ++corner) {
        const float turn =
            turns[shape] + static_cast<float>(corner) / static_cast<float>(corners[shape]);
        const float angle = glm::two_pi<float>() * turn;
        outline.push_back(centre +
                          (shape == 0 ? 4.0F : 5.5F) * glm::vec2(std::cos(angle), std::sin(angle)));
    }
    return outline;
}

bool isLine(Style style) {
    return style == Style::Line || style == Style::Dashed;
}

bool isShown(const Series& series) {
    return !series.points.empty() || series.isAlwaysListed;
}

void drawSeries(Canvas& canvas, Style style, std::size_t index, const Polyline& line,
                const Polyline& marked) {
    std::vector<Polyline> marks;
    for (const glm::vec2& point : marked) {
        if (style == Style::Crosses) {
            for (const glm::vec2 arm : {glm::vec2(5, 5), glm::vec2(5, -5)}) {
                marks.push_back({point - arm, point + arm});
            }
            continue;
        }
        marks.push_back({point}); // A dot, which also fills a marker.
        if (isLine(style)) {
            marks.push_back(markerAt(point, index));
        }
    }
    if (isLine(style)) {
        canvas.stroke(style == Style::Dashed ? dashesOf(line) : std::vector<Polyline>{line}, 3,
                      colourOf(index));
    }
    canvas.stroke(marks,
                  style == Style::Points    ? 6.0F
                  : style == Style::Crosses ? 3.0F
                                            : 4.0F,
                  colourOf(index));
}

Chart withoutUnplottablePoints(Chart chart) {
    const auto fits = [](const Axis& axis, double value) {
        return std::isfinite(value) && (axis.scale == Scale::Linear || value > 0);
    };
    for (Series& series : chart.series) {
        std::erase_if(series.points, [&](const Point& point) {
            return !fits(chart.x, point.x) || !fits(chart.y, point.y);
        });
    }
    return chart;
}

Ruler rulerFor(const Chart& chart, const Axis& axis, double Point::* coordinate) {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (const Series& series : chart.series) {
        for (const Point& point : series.points) {
            least = std::min(least, point.*coordinate);
            most = std::max(most, point.*coordinate);
        }
    }
    return least <= most ? makeRuler(axis.scale, least, most) : makeRuler(axis.scale, 1, 10);
}

// The rectangle that the data is drawn in.
struct Frame {
    Ruler x;
    Ruler y;
    float left = 0;
    float right = 0;
    float top = 76;
    float bottom = imageHeight - 100;

    explicit Frame(const Chart& chart)
        : x(rulerFor(chart, chart.x, &Point::x)), y(rulerFor(chart, chart.y, &Point::y)) {
        float labelWidth = 0;
        for (const Tick& tick : y.ticks) {
            labelWidth = std::max(labelWidth, letter(tick.label, textHeight).width);
        }
        float nameWidth = 0;
        for (const Series& series : chart.series) {
            if (isShown(series)) {
                nameWidth = std::max(nameWidth, letter(series.name, textHeight).width);
            }
        }
        left = std::round(labelWidth) + 80;
        right = imageWidth - std::round(std::min(nameWidth, maxLegendText)) - 115;
    }

    float pixelX(double value) const {
        return glm::mix(left, right, static_cast<float>(x.shareOf(value)));
    }
    float pixelY(double value) const {
        return glm::mix(bottom, top, static_cast<float>(y.shareOf(value)));
    }
};

void drawAxes(Canvas& canvas, const Chart& chart, const Frame& frame) {
    const auto gridColour = [](const Tick& tick) {
        return fromHex(tick.label.empty() ? 0xF0F0F0 : 0xCFCFCF);
    };
    const float width = frame.right - frame.left;
    for (const Tick& tick : frame.x.ticks) {
        const float x = std::floor(frame.pixelX(tick.value)) + 0.5F; // On a pixel's centre: crisp.
        const auto labels =
            std::ranges::count_if(frame.x.ticks, [](auto& t) { return !t.label.empty(); });
        canvas.stroke({{{x, frame.top}, {x, frame.bottom}}}, 1, gridColour(tick));
        drawText(canvas, tick.label, {x, frame.bottom + 28}, 0.5F, textHeight,
                 0.8F * width / static_cast<float>(labels + 1));
    }
    for (const Tick& tick : frame.y.ticks) {
        const float y = std::floor(frame.pixelY(tick.value)) + 0.5F;
        canvas.stroke({{{frame.left, y}, {frame.right, y}}}, 1, gridColour(tick));
        drawText(canvas, tick.label, {frame.left - 14, y}, 1);
    }
    canvas.stroke(
        {{{frame.left, frame.top}, {frame.left, frame.bottom}, {frame.right, frame.bottom}}}, 2,
        fromHex(0x444444));
    drawText(canvas, chart.title, {frame.left, 38}, 0, titleHeight, imageWidth - frame.left - 20);
    drawText(canvas, chart.x.label, {frame.left + width / 2, frame.bottom + 68}, 0.5F, textHeight,
             width);
    drawText(canvas, chart.y.label, {32, (frame.top + frame.bottom) / 2}, 0.5F, textHeight,
             frame.bottom - frame.top, Direction::Upward);
}

// Each on the side of its point that faces the middle, where there is room.
void drawCaptions(Canvas& canvas, const Series& series, const Frame& frame) {
    constexpr float height = 12;
    constexpr float room = 220;
    struct Box {
        glm::vec2 centre;
        float width;
    };
    std::vector<Box> drawn;
    for (const Caption& caption : series.captions) {
        const glm::vec2 point(frame.pixelX(caption.at.x), frame.pixelY(caption.at.y));
        const float width = std::min(letter(caption.text, height).width, room);
        const float side = 2 * point.x < frame.left + frame.right ? 1 : -1;
        const glm::vec2 centre = point + glm::vec2(side * (12 + width / 2), 0);
        const auto covers = [&](const Box& other) {
            return std::abs(centre.x - other.centre.x) < (width + other.width) / 2 + 4 &&
                   std::abs(centre.y - other.centre.y) < height + 4;
        };
        if (std::isfinite(point.x + point.y) && std::ranges::none_of(drawn, covers)) {
            drawText(canvas, caption.text, centre, 0.5F, height, room);
            drawn.push_back({centre, width});
        }
    }
}

Canvas draw(const Chart& chart) {
    const Chart shown = withoutUnplottablePoints(chart);
    const Frame frame(shown);
    Canvas canvas(imageWidth, imageHeight);
    drawAxes(canvas, shown, frame);

    glm::vec2 entry(frame.right + 50, frame.top + 14);
    for (std::size_t index = 0; index < shown.series.size(); ++index) {
        const Series& series = shown.series[index];
        if (!isShown(series)) {
            continue;
        }
        Polyline line;
        for (const Point& point : series.points) {
            line.emplace_back(frame.pixelX(point.x), frame.pixelY(point.y));
        }
        const bool marked = !isLine(series.style) || line.size() <= maxMarkedPoints;
        const std::size_t colour = series.colour.value_or(index);
        drawSeries(canvas, series.style, colour, line, marked ? line : Polyline{});
        if (series.name.empty()) {
            continue;
        }

        const glm::vec2 half(26, 0);
        drawSeries(canvas, series.style, colour, {entry - half, entry + half},
                   marked ? Polyline{entry} : Polyline{});
        drawText(canvas, series.name, entry + glm::vec2(42, 0), 0, textHeight, maxLegendText);
        entry.y += 38;
    }
    for (const Series& series : shown.series) {
        drawCaptions(canvas, series, frame);
    }
    return canvas;
}

} // namespace

Series traced(Series series, double from, double to,
              const std::function<double(double)>& function) {
    constexpr int steps = 200; // Too many to get markers, which would look like data.
    for (int step = 0; step <= steps; ++step) {
        const double x = std::lerp(from, to, 1.0 * step / steps);
        series.points.push_back({x, function(x)});
    }
    return series;
}

std::string renderPng(const Chart& chart) {
    return draw(chart).toPng();
}

std::string renderPanels(const std::vector<Chart>& charts) {
    const int count = static_cast<int>(charts.size());
    Canvas page(std::min(count, 2) * imageWidth, (count + 1) / 2 * imageHeight);
    for (int i = 0; i < count; ++i) {
        page.paste(draw(charts[static_cast<std::size_t>(i)]), i % 2 * imageWidth,
                   i / 2 * imageHeight);
    }
    return page.toPng();
}

} // namespace GpuLab::Plot
