// The range of an axis, and round values along it.
#pragma once

#include <string>
#include <vector>

#include <gpulab/plot/plot.h>

namespace GpuLab::Plot {

struct Tick {
    double value = 0;
    std::string label; ///< Empty for a minor tick.
};

struct Ruler {
    Scale scale = Scale::Linear;
    double low = 0; ///< The ends, as logarithms on a log scale.
    double high = 1;
    std::vector<Tick> ticks;

    /// 0 at the low end and 1 at the high.
    double shareOf(double value) const;
};

/// A ruler that holds `least` to `most` with a little room. They are finite, and positive on a log
/// scale; they may be equal.
Ruler makeRuler(Scale scale, double least, double most);

} // namespace GpuLab::Plot
