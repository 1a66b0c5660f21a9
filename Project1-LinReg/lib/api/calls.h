// The public calls on untyped columns, which the command uses too.
#pragma once

#include <string_view>
#include <vector>

#include <linreg/linreg.h>

#include "engines.h"

namespace LinReg::detail {

/// Throws InputError unless the columns have one length. The calls below need that.
void checkColumns(std::string_view call, const Columns& columns);

/// From Points or DevicePoints, checked.
template <class AnyPoints>
Columns columnsOf(std::string_view call, const AnyPoints& points, const Options& options) {
    const Columns columns{.x = Viewer::of(points.x),
                          .y = Viewer::of(points.y),
                          .weights = points.weights ? Viewer::of(*points.weights) : Strided{},
                          .weighted = points.weights.has_value(),
                          .dropNan = options.dropNan};
    checkColumns(call, columns);
    return columns;
}

Cost costOfFit(std::size_t points, bool isPinned);
Cost costOfFit(const Columns& columns);

struct Measured {
    Moments moments;
    Device device = Device::Cpu;
};

/// Throws InputError for the first value that cannot be used.
Measured measure(std::string_view call, const Columns& columns, Target target);

/// Throws InputError in place of any status but Ok.
Fit solveOrThrow(std::string_view call, const Moments& moments, bool throughOrigin, Device used);

/// Throws InputError if the offsets fall, or pass `size`.
void checkOffsets(std::string_view call, std::span<const std::uint64_t> offsets, std::size_t size);

/// The most series that momentsOfSeries should get at once, to bound its memory.
inline constexpr std::size_t maxSeriesAtOnce = std::size_t{1} << 17;

inline void momentsOfSeries(const Columns& columns, std::span<const std::uint64_t> offsets,
                            Place place, std::span<Moments> out) {
    (place.onGpu ? seriesThroughGpu : seriesOnThreads)(columns, offsets, out);
}

/// The Moments of each group, from chunks of points in any order.
class GroupMoments {
public:
    /// Auto is the CPU, which has to sort the points anyway.
    GroupMoments(std::string_view call, Device device);

    /// Throws InputError unless there is a group for each point, below `groupCount`. The count may
    /// grow from call to call.
    void add(const Columns& columns, std::span<const std::uint32_t> groups, std::size_t groupCount);

    std::span<const Moments> moments() const { return moments_; }
    std::vector<Fit> fits(bool throughOrigin) const;

private:
    void addWindow(const Columns& columns, std::span<const std::uint32_t> groups);

    std::string_view call_;
    Device device_;
    std::vector<Moments> moments_;
    std::vector<std::uint32_t> cursors_; // By group; all 0 between windows.
    std::vector<std::uint32_t> places_;  // By point of the window.
    std::vector<double> sorted_;
};

} // namespace LinReg::detail
