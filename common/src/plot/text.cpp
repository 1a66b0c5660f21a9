#include "text.h"

#include <algorithm>

#include "font.h"

namespace GpuLab::Plot {

void drawText(Canvas& canvas, const std::string& text, glm::vec2 anchor, float align, float height,
              float room, Direction direction) {
    height *= std::min(1.0F, room / std::max(1.0F, letter(text, height).width));
    Lettering lettering = letter(text, height);
    for (Polyline& line : lettering.strokes) {
        for (glm::vec2& point : line) {
            const glm::vec2 local = point - glm::vec2(align * lettering.width, height / 2);
            point = anchor + (direction == Direction::Across ? glm::vec2(local.x, -local.y)
                                                             : glm::vec2(-local.y, -local.x));
        }
    }
    canvas.stroke(lettering.strokes, height / 8.5F, fromHex(0x222222));
}

} // namespace GpuLab::Plot
