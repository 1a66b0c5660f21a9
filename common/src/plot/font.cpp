#include "font.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <locale>
#include <sstream>

#include <glm/trigonometric.hpp>

namespace GpuLab::Plot {
namespace {

// The printable ASCII characters, on a grid where a capital is 14 high, a small letter 10, and a
// descender reaches -4. Each is its width and then a path:
//   M x y   put the pen down       L x y   draw to there       U   lift the pen       D x y   a dot
//   A x y rx ry from to            draw to and along an ellipse round (x, y), angles in degrees
constexpr float capitalHeight = 14;
constexpr float letterGap = 3.4F;
constexpr std::array<const char*, 95> glyphs{
    "3", // space
    "1 M .5 14 L .5 4.5 D .5 .4",
    "3 M 0 14 L 0 10 M 3 14 L 3 10",
    "10 M 4 14 L 2 0 M 8 14 L 6 0 M 1 9.5 L 10 9.5 M 0 4.5 L 9 4.5",
    "8 A 4 10 3.7 3 20 270 A 4 4 4 3 90 -160 M 4 15 L 4 -1",
    "12 A 2.3 11 2.3 3 0 360 U A 9.7 3 2.3 3 0 360 M 10 14 L 2 0",
    "10 M 10 0 A 4.3 11.4 2.6 2.6 215 -45 A 4 3.5 4 3.5 125 320 L 9.5 6",
    "0 M 0 14 L 0 10",
    "3 A 7 6 7 11 125 235",
    "3 A -4 6 7 11 55 -55",
    "6 M 3 14 L 3 7 M 0 12.3 L 6 8.7 M 0 8.7 L 6 12.3",
    "9 M 0 6 L 9 6 M 4.5 1.5 L 4.5 10.5",
    "1 M 1 1 L 0 -2.5",
    "5 M 0 5.5 L 5 5.5",
    "1 D .5 .4",
    "6 M 6 14 L 0 -1",
    "8 A 4 9 4 5 0 180 A 4 5 4 5 180 360 L 8 9", // 0
    "8 M 1 11.5 L 4.5 14 L 4.5 0 M 1 0 L 8 0",
    "8 A 4 10.3 3.8 3.7 165 -35 L 0 0 L 8 0",
    "8 A 3.8 10.7 3.7 3.3 155 -90 L 3 7.4 A 3.9 3.7 4.1 3.7 90 -155",
    "8 M 6.3 0 L 6.3 14 L -.3 4 L 8.6 4",
    "8 M 7.3 14 L 1.2 14 A 3.7 4.5 4.3 4.5 132 -145",
    "8 A 5 7 5 7 62 180 A 4 4.3 4 4.3 180 540",
    "8 M 0 14 L 8 14 L 2.7 0",
    "8 A 4 10.7 3.5 3.3 0 360 U A 4 3.7 4 3.7 0 360",
    "8 A 3 7 5 7 -118 0 A 4 9.7 4 4.3 0 360",
    "1 D .5 .4 D .5 9",
    "1 M 1 1 L 0 -2.5 D .7 9",
    "8 M 8 10.5 L 0 6 L 8 1.5",
    "9 M 0 8.3 L 9 8.3 M 0 3.7 L 9 3.7",
    "8 M 0 10.5 L 8 6 L 0 1.5",
    "7 A 3.5 10.8 3.5 3.2 160 -55 L 3.4 6.3 L 3.4 4.3 D 3.4 .4",
    "13 A 6.2 6 2.7 3.2 0 360 M 9 9.2 A 11 5 2 2.3 180 360 A 6.5 6 6.5 7.5 0 300",
    "11 M 0 0 L 5.5 14 L 11 0 M 1.8 4.3 L 9.2 4.3", // A
    "9 M 0 7.4 A 5 10.7 3.3 3.3 -90 90 L 0 14 L 0 0 A 5.3 3.7 3.7 3.7 -90 90",
    "10.5 A 6.2 7 6.2 7 45 315",
    "10.5 M 0 0 L 0 14 A 4 7 6.5 7 90 -90 L 0 0",
    "8 M 8 14 L 0 14 L 0 0 L 8 0 M 0 7.3 L 7.4 7.3",
    "8 M 8 14 L 0 14 L 0 0 M 0 7.3 L 7 7.3",
    "11 A 6.3 7 6.3 7 48 318 L 11 6.5 L 6.7 6.5",
    "10 M 0 0 L 0 14 M 10 0 L 10 14 M 0 7.3 L 10 7.3",
    "1 M .5 0 L .5 14",
    "6 M 6 14 A 3 3.3 3 3.3 0 -170",
    "9.5 M 0 0 L 0 14 M 9 14 L 0 5.5 M 3 8.2 L 9.5 0",
    "7.5 M 0 14 L 0 0 L 7.5 0",
    "12 M 0 0 L 0 14 L 6 2.5 L 12 14 L 12 0",
    "10 M 0 0 L 0 14 L 10 0 L 10 14",
    "12 A 6 7 6 7 0 360",
    "8.7 M 0 0 L 0 14 A 4.7 10 4 4 90 -90 L 0 6",
    "12 A 6 7 6 7 0 360 M 7.5 3 L 12 -1.5",
    "9 M 0 0 L 0 14 A 4.7 10.2 3.8 3.8 90 -90 L 0 6.4 M 4.7 6.4 L 9 0",
    "9 A 4.5 10.6 4.1 3.4 25 255 A 4.5 3.5 4.5 3.5 72 -160",
    "10 M 0 14 L 10 14 M 5 14 L 5 0",
    "10 M 0 14 A 5 4.8 5 4.8 180 360 L 10 14",
    "11 M 0 14 L 5.5 0 L 11 14",
    "15 M 0 14 L 3.6 0 L 7.5 13.5 L 11.4 0 L 15 14",
    "10 M 0 0 L 10 14 M 0 14 L 10 0",
    "10 M 0 14 L 5 6.3 L 10 14 M 5 6.3 L 5 0",
    "9.5 M .3 14 L 9.3 14 L 0 0 L 9.5 0",
    "3 M 3 15 L 0 15 L 0 -3 L 3 -3",
    "6 M 0 14 L 6 -1",
    "3 M 0 15 L 3 15 L 3 -3 L 0 -3",
    "7 M 0 9 L 3.5 14 L 7 9",
    "8 M -1 -3 L 9 -3",
    "2 M 0 15 L 2 12.5",
    "7.5 A 4 7 3.5 3 150 0 L 7.5 0 M 7.5 5.8 A 3.4 2.9 3.4 2.9 90 300 L 7.5 2.3", // a
    "8 M 0 14.5 L 0 0 U A 4 5 4 5 0 360",
    "7.3 A 4.3 5 4.3 5 48 312",
    "8 M 8 14.5 L 8 0 U A 4 5 4 5 0 360",
    "8.3 M 0 5.3 A 4.2 5 4.2 5 3 320",
    "5 A 4.5 11.7 2.7 2.8 75 180 L 1.8 0 M -.3 10 L 5 10",
    "8 A 4 5.2 4 4.8 0 360 M 8 10 A 4 -.3 4 3.7 0 -145",
    "7.6 M 0 14.5 L 0 0 U A 3.9 6.3 3.7 3.7 165 0 L 7.6 0",
    "1 M .5 10 L .5 0 D .5 13.8",
    "2 M 1.5 10 A -.7 -1.7 2.2 2.3 0 -90 D 1.5 13.8",
    "7.3 M 0 14.5 L 0 0 M 6.8 10 L 0 3.8 M 2.4 5.8 L 7.3 0",
    "1 M .5 14.5 L .5 0",
    "13 M 0 10 L 0 0 U A 3.3 6.6 3.2 3.4 165 0 L 6.5 0 U A 9.8 6.6 3.2 3.4 165 0 L 13 0",
    "7.6 M 0 10 L 0 0 U A 3.9 6.3 3.7 3.7 165 0 L 7.6 0",
    "8.6 A 4.3 5 4.3 5 0 360",
    "8 M 0 10 L 0 -4 U A 4 5 4 5 0 360",
    "8 M 8 10 L 8 -4 U A 4 5 4 5 0 360",
    "4.6 M 0 10 L 0 0 U A 4 5.8 4 4.2 180 78",
    "7 A 3.5 7.6 3.2 2.4 30 255 A 3.5 2.5 3.5 2.5 72 -155",
    "5 M 1.6 13 A 4 2.4 2.4 2.4 180 295 M -.3 10 L 5 10",
    "7.6 M 7.6 10 L 7.6 0 M 0 10 A 3.7 3.7 3.7 3.7 180 345",
    "8 M 0 10 L 4 0 L 8 10",
    "12.4 M 0 10 L 3 0 L 6.2 9.7 L 9.4 0 L 12.4 10",
    "7.6 M 0 0 L 7.6 10 M 0 10 L 7.6 0",
    "8 M 0 10 L 4.1 0 M 8 10 L 3 -2.8 L 2 -3.8 L .5 -4",
    "7.3 M .3 10 L 7.2 10 L 0 0 L 7.3 0",
    "4 M 4 15 L 2 14 L 2 7.5 L 0 6 L 2 4.5 L 2 -2 L 4 -3",
    "1 M .5 15 L .5 -4",
    "4 M 0 15 L 2 14 L 2 7.5 L 4 6 L 2 4.5 L 2 -2 L 0 -3",
    "9 A 2.25 5.5 2.25 1.6 170 10 A 6.75 6 2.25 1.6 190 350",
};

void appendEllipse(Polyline& line, glm::vec2 centre, glm::vec2 radii, float from, float to) {
    const int steps = 1 + static_cast<int>(std::abs(to - from) / 12);
    for (int step = 0; step <= steps; ++step) {
        const float angle =
            glm::radians(from + (to - from) * static_cast<float>(step) / static_cast<float>(steps));
        line.push_back(centre + radii * glm::vec2(std::cos(angle), std::sin(angle)));
    }
}

Lettering traceGlyph(char character) {
    const char shown = character >= ' ' && character <= '~' ? character : '?';
    std::istringstream path(glyphs.at(static_cast<std::size_t>(shown - ' ')));
    path.imbue(std::locale::classic());
    Lettering glyph{{{}}};
    path >> glyph.width;
    for (char step = 0; path >> step;) {
        if (step != 'L' && step != 'A') {
            glyph.strokes.emplace_back();
        }
        glm::vec2 point{};
        if (step != 'U') {
            path >> point.x >> point.y;
        }
        if (step == 'A') {
            glm::vec2 radii{};
            glm::vec2 angles{};
            path >> radii.x >> radii.y >> angles.x >> angles.y;
            appendEllipse(glyph.strokes.back(), point, radii, angles.x, angles.y);
        } else if (step == 'D') {
            appendEllipse(glyph.strokes.back(), point, glm::vec2(0.35F), 0, 360);
        } else if (step != 'U') {
            glyph.strokes.back().push_back(point);
        }
    }
    return glyph;
}

bool isDigit(char character) {
    return character >= '0' && character <= '9';
}

} // namespace

Lettering letter(std::string_view text, float height) {
    Lettering result;
    bool raised = false;
    float gap = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char character = text[i];
        if ((static_cast<unsigned char>(character) & 0xC0) == 0x80) {
            continue; // The rest of a UTF-8 character, which has had its `?`.
        }
        if (character == '^' && i + 1 < text.size() &&
            (isDigit(text[i + 1]) || text[i + 1] == '-')) {
            raised = true;
            continue;
        }
        raised = raised && (isDigit(character) || (character == '-' && text[i - 1] == '^'));
        const float scale = height / capitalHeight * (raised ? 0.75F : 1.0F);
        const glm::vec2 origin(result.width + gap, raised ? 0.55F * height : 0.0F);
        Lettering glyph = traceGlyph(character);
        for (Polyline& line : glyph.strokes) {
            for (glm::vec2& point : line) {
                point = origin + scale * point;
            }
            result.strokes.push_back(std::move(line));
        }
        result.width = origin.x + scale * glyph.width;
        gap = scale * letterGap;
    }
    return result;
}

} // namespace GpuLab::Plot
