// Lettering placed on a picture, and the sizes that all pictures share.
#pragma once

#include <string>

#include "canvas.h"

namespace GpuLab::Plot {

inline constexpr int imageWidth = 1400;
inline constexpr float textHeight = 16;
inline constexpr float titleHeight = 20;

enum class Direction { Across, Upward };

/// `align` is the share of the text that comes before `anchor`. Text wider than `room` shrinks.
void drawText(Canvas& canvas, const std::string& text, glm::vec2 anchor, float align,
              float height = textHeight, float room = imageWidth,
              Direction direction = Direction::Across);

} // namespace GpuLab::Plot
