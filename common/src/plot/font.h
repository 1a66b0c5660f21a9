// Text as pen strokes, so that it scales, turns and is anti-aliased like any other line.
#pragma once

#include <string_view>
#include <vector>

#include "canvas.h"

namespace GpuLab::Plot {

struct Lettering {
    std::vector<Polyline> strokes; ///< x to the right and y upward, from the start of the baseline.
    float width = 0;
};

/// `height` is a capital's, in pixels.
Lettering letter(std::string_view text, float height);

} // namespace GpuLab::Plot
