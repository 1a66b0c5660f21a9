// From the ids in a file to vertices numbered from 0, in the ids' order.
#pragma once

#include "source.h"

namespace GpuLab::Files {

/// Of text such as 12, -3, 5.0 or 1.2e+01. 007 and +4412 are names, which must stay as they are.
std::optional<std::int64_t> integerId(std::string_view text);

/// Each fills `ids`, and returns the vertex of each of its input.
std::vector<Vertex> numberIntegers(std::span<const std::int64_t> given, VertexIds& ids);
/// Integers among them are read as such; if all are, so are the ids.
std::vector<Vertex> numberNames(std::span<const std::string_view> given, VertexIds& ids);

} // namespace GpuLab::Files
