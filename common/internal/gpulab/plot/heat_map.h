// Tables of ratios as PNG: orange below 1, white at 1 and blue above, on a log scale.
#pragma once

#include <string>
#include <vector>

namespace GpuLab::Plot {

struct HeatMap {
    struct Cell {
        std::string row;
        std::string column;
        double ratio = 1; ///< Above 0.
        bool isOutlined = false;
        bool isStarred = false;
    };

    std::string title;
    std::string columnLabel;
    /// Rows and columns are drawn in the order of their first cells. There may be gaps.
    std::vector<Cell> cells{};
};

/// The bytes of a PNG file 1400 wide: the lines of the heading, and then one map below another.
std::string renderHeatMaps(const std::vector<std::string>& heading,
                           const std::vector<HeatMap>& maps);

} // namespace GpuLab::Plot
