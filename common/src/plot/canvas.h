// An RGB image with anti-aliased drawing. Coordinates are pixels from the top left.
#pragma once

#include <string>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace GpuLab::Plot {

using Colour = glm::vec3;
using Polyline = std::vector<glm::vec2>;

inline Colour fromHex(unsigned hex) {
    return Colour(hex >> 16, hex >> 8 & 0xFF, hex & 0xFF) / 255.0F;
}

class Canvas {
public:
    /// White.
    Canvas(int width, int height);

    /// With round ends and joints. A polyline of one point is a disc.
    void stroke(const std::vector<Polyline>& lines, float width, Colour colour);

    /// A rectangle, which must fit.
    void fill(glm::ivec2 corner, glm::ivec2 size, Colour colour);

    /// `part` must fit.
    void paste(const Canvas& part, int left, int top);

    Colour at(int x, int y) const { return pixels_[indexOf(x, y)]; }
    std::string toPng() const;

private:
    std::size_t indexOf(int x, int y) const {
        return static_cast<std::size_t>(y) * static_cast<std::size_t>(width_) +
               static_cast<std::size_t>(x);
    }
    void cover(glm::vec2 from, glm::vec2 to, float radius);

    int width_;
    int height_;
    std::vector<Colour> pixels_;
    // One stroke's coverage. Blending it in once keeps the joints from looking darker.
    std::vector<float> coverage_;
    std::vector<std::size_t> covered_;
};

} // namespace GpuLab::Plot
