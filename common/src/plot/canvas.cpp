#include "canvas.h"

#include <algorithm>
#include <utility>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

#include <gpulab/error.h>

namespace GpuLab::Plot {

Canvas::Canvas(int width, int height)
    : width_(width), height_(height), pixels_(indexOf(0, height), Colour(1)),
      coverage_(pixels_.size()) {}

// A pixel's coverage falls from 1 to 0 over the last pixel of its distance from the segment.
void Canvas::cover(glm::vec2 from, glm::vec2 to, float radius) {
    const glm::vec2 corner(width_, height_);
    const glm::ivec2 low(glm::clamp(glm::min(from, to) - (radius + 1), glm::vec2(0), corner));
    const glm::ivec2 high(glm::clamp(glm::max(from, to) + (radius + 2), glm::vec2(0), corner));
    const glm::vec2 along = to - from;
    const float lengthSquared = std::max(glm::dot(along, along), 1e-12F);
    for (int y = low.y; y < high.y; ++y) {
        for (int x = low.x; x < high.x; ++x) {
            const glm::vec2 offset = glm::vec2(x, y) + 0.5F - from;
            const float share = glm::clamp(glm::dot(offset, along) / lengthSquared, 0.0F, 1.0F);
            const float amount =
                std::min(1.0F, radius + 0.5F - glm::length(offset - share * along));
            float& coverage = coverage_[indexOf(x, y)];
            if (amount > coverage) {
                if (coverage == 0) {
                    covered_.push_back(indexOf(x, y));
                }
                coverage = amount;
            }
        }
    }
}

void Canvas::stroke(const std::vector<Polyline>& lines, float width, Colour colour) {
    for (const Polyline& line : lines) {
        for (std::size_t i = 0; i < line.size(); ++i) {
            cover(line[i == 0 ? 0 : i - 1], line[i], width / 2);
        }
    }
    for (const std::size_t index : covered_) {
        pixels_[index] = glm::mix(pixels_[index], colour, std::exchange(coverage_[index], 0.0F));
    }
    covered_.clear();
}

void Canvas::fill(glm::ivec2 corner, glm::ivec2 size, Colour colour) {
    for (int y = corner.y; y < corner.y + size.y; ++y) {
        std::fill_n(&pixels_[indexOf(corner.x, y)], size.x, colour);
    }
}

void Canvas::paste(const Canvas& part, int left, int top) {
    for (int y = 0; y < part.height_; ++y) {
        std::copy_n(&part.pixels_[part.indexOf(0, y)], part.width_,
                    &pixels_[indexOf(left, top + y)]);
    }
}

std::string Canvas::toPng() const {
    std::vector<unsigned char> bytes;
    bytes.reserve(3 * pixels_.size());
    for (const Colour& pixel : pixels_) {
        const glm::ivec3 level(glm::round(pixel * 255.0F));
        for (const int channel : {level.r, level.g, level.b}) {
            bytes.push_back(static_cast<unsigned char>(channel));
        }
    }
    std::string png;
    const auto append = [](void* text, void* data, int size) {
        static_cast<std::string*>(text)->append(static_cast<char*>(data),
                                                static_cast<std::size_t>(size));
    };
    if (stbi_write_png_to_func(append, &png, width_, height_, 3, bytes.data(), 3 * width_) == 0) {
        throw OutOfMemoryError("out of memory while encoding a PNG");
    }
    return png;
}

} // namespace GpuLab::Plot
