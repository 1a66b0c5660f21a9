// Where an edge list's rows start, and which of their cells are the ends.
#pragma once

#include "source.h"

namespace GpuLab::Files {

struct EdgeLayout {
    Cursor start;
    Dialect dialect;
    std::size_t from = 0;
    std::size_t to = 1;
    std::vector<std::string_view> header{};
    bool startsWithIntegers = true;
};

EdgeLayout layoutOfEdges(const Cursor& file, const Opening& opening, const GraphOptions& options,
                         std::vector<std::string>& notes);

} // namespace GpuLab::Files
