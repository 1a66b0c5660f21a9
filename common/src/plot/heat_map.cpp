#include <gpulab/plot/heat_map.h>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <glm/common.hpp>

#include "text.h"

namespace GpuLab::Plot {
namespace {

constexpr int lineHeight = 32;
constexpr int pageMargin = 30;
constexpr int rowLabelWidth = 330;
constexpr int linesAboveMap = 3; // A gap, the title and the columns' names.
constexpr float cellTextHeight = 14;

// The deepest blue is at 16 and above. Losses matter more, so the deepest orange is at a half.
Colour shadeOf(double ratio) {
    const auto doublings = static_cast<float>(std::log2(ratio));
    return doublings < 0
               ? glm::mix(Colour(1), fromHex(0xF07820), std::min(0.2F - 0.8F * doublings, 1.0F))
               : glm::mix(Colour(1), fromHex(0x56A8E0), std::min(doublings / 4, 1.0F));
}

std::vector<std::string> labelsOf(const HeatMap& map, std::string HeatMap::Cell::* label) {
    std::vector<std::string> labels;
    for (const HeatMap::Cell& cell : map.cells) {
        if (std::ranges::count(labels, cell.*label) == 0) {
            labels.push_back(cell.*label);
        }
    }
    return labels;
}

int heightOf(const HeatMap& map) {
    const auto rows = static_cast<int>(labelsOf(map, &HeatMap::Cell::row).size());
    return (linesAboveMap + rows) * lineHeight;
}

void drawCell(Canvas& canvas, const HeatMap::Cell& cell, glm::ivec2 corner, glm::ivec2 size) {
    const int border = cell.isOutlined ? 3 : 1;
    canvas.fill(corner, size, fromHex(cell.isOutlined ? 0x000000 : 0xDDDDDD));
    canvas.fill(corner + border, size - 2 * border, shadeOf(cell.ratio));
    const int decimals = cell.ratio < 2 ? 2 : cell.ratio < 10 ? 1 : 0;
    const std::string text = cell.ratio > 99 ? ">99" : fmt::format("{:.{}f}", cell.ratio, decimals);
    drawText(canvas, text + (cell.isStarred ? "*" : ""), corner + size / 2, 0.5F, cellTextHeight,
             static_cast<float>(size.x - 8));
}

void drawMap(Canvas& canvas, const HeatMap& map, int top) {
    const std::vector<std::string> rows = labelsOf(map, &HeatMap::Cell::row);
    const std::vector<std::string> columns = labelsOf(map, &HeatMap::Cell::column);
    const glm::ivec2 origin(pageMargin + rowLabelWidth, top + linesAboveMap * lineHeight);
    const glm::ivec2 size((imageWidth - pageMargin - origin.x) /
                              std::max(static_cast<int>(columns.size()), 1),
                          lineHeight);
    const auto cornerOf = [&](const std::string& row, const std::string& column) {
        return origin + size * glm::ivec2(std::ranges::find(columns, column) - columns.begin(),
                                          std::ranges::find(rows, row) - rows.begin());
    };
    const auto labelRow = [&](const std::string& text, int y) {
        drawText(canvas, text, {origin.x - 12, y}, 1, cellTextHeight, rowLabelWidth);
    };

    drawText(canvas, map.title, {pageMargin, origin.y - 3 * lineHeight / 2}, 0, titleHeight);
    labelRow(map.columnLabel, origin.y - lineHeight / 2);
    for (const std::string& column : columns) {
        drawText(canvas, column, cornerOf(rows.front(), column) + glm::ivec2(size.x, -size.y) / 2,
                 0.5F, cellTextHeight, static_cast<float>(size.x));
    }
    for (const std::string& row : rows) {
        labelRow(row, cornerOf(row, columns.front()).y + lineHeight / 2);
    }
    for (const HeatMap::Cell& cell : map.cells) {
        drawCell(canvas, cell, cornerOf(cell.row, cell.column), size);
    }
}

} // namespace

std::string renderHeatMaps(const std::vector<std::string>& heading,
                           const std::vector<HeatMap>& maps) {
    int height = 2 * pageMargin + static_cast<int>(heading.size()) * lineHeight;
    for (const HeatMap& map : maps) {
        height += heightOf(map);
    }
    Canvas canvas(imageWidth, height);
    int top = pageMargin;
    for (const std::string& line : heading) {
        drawText(canvas, line, {pageMargin, top + lineHeight / 2}, 0,
                 top == pageMargin ? titleHeight : textHeight, imageWidth - 2 * pageMargin);
        top += lineHeight;
    }
    for (const HeatMap& map : maps) {
        drawMap(canvas, map, top);
        top += heightOf(map);
    }
    return canvas.toPng();
}

} // namespace GpuLab::Plot
