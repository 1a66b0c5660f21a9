// Many lines, from points in any order. A window of points at a time is sorted by group, with a
// counting sort, which makes series of them. The work grows with the points, not with the groups.
#include <array>

#include <gpulab/detail/host_memory.h>

#include "api/calls.h"
#include "api/errors.h"

namespace LinReg {
namespace detail {

GroupMoments::GroupMoments(std::string_view call, Device device)
    : call_(call), device_(device == Device::Gpu ? Device::Gpu : Device::Cpu) {
    if (device_ == Device::Gpu) {
        GpuLab::requireGpu(call);
    }
}

void GroupMoments::add(const Columns& columns, std::span<const std::uint32_t> groups,
                       std::size_t groupCount) {
    if (groups.size() != columns.x.size) {
        throw GpuLab::InputError(
            call_, "x has " + std::to_string(columns.x.size) + " values and groups has " +
                       std::to_string(groups.size()) + "; they must be the same length");
    }
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (groups[i] >= groupCount) {
            throw GpuLab::InputError(call_, "groups[" + std::to_string(i) + "] is " +
                                                std::to_string(groups[i]) + ", and there are " +
                                                std::to_string(groupCount) + " groups");
        }
    }
    requireHostMemory(byteCount(groupCount, sizeof(Moments) + sizeof(Fit)), "the groups");
    moments_.resize(std::max(moments_.size(), groupCount));
    cursors_.resize(moments_.size());

    const Chunks windows{groups.size(), maxSeriesAtOnce};
    for (std::size_t window = 0; window < windows.count(); ++window) {
        const std::size_t begin = windows.begin(window);
        addWindow(slice(columns, begin, windows.end(window)),
                  groups.subspan(begin, windows.end(window) - begin));
    }
}

void GroupMoments::addWindow(const Columns& columns, std::span<const std::uint32_t> groups) {
    const std::size_t size = groups.size();
    std::vector<std::uint32_t> present;
    for (const std::uint32_t group : groups) {
        if (cursors_[group]++ == 0) {
            present.push_back(group);
        }
    }
    std::vector<std::uint64_t> offsets{0};
    for (const std::uint32_t group : present) {
        const auto start = static_cast<std::uint32_t>(offsets.back());
        offsets.push_back(start + std::exchange(cursors_[group], start));
    }
    places_.resize(size);
    for (std::size_t i = 0; i < size; ++i) {
        places_[i] = cursors_[groups[i]]++;
    }
    for (const std::uint32_t group : present) {
        cursors_[group] = 0;
    }

    Columns series = columns;
    const std::array parts{&series.x, &series.y, &series.weights};
    sorted_.resize(parts.size() * size);
    for (std::size_t part = 0; part < (columns.weighted ? 3U : 2U); ++part) {
        Strided& column = *parts[part];
        double* to = sorted_.data() + part * size;
        withTypedData(column, [&](const auto* data) {
            for (std::size_t i = 0; i < size; ++i) {
                to[places_[i]] =
                    static_cast<double>(data[static_cast<std::ptrdiff_t>(i) * column.stride]);
            }
        });
        column = {to, size};
    }

    std::vector<Moments> found(present.size());
    Call(call_, device_).run([&](Place place) { momentsOfSeries(series, offsets, place, found); });
    for (std::size_t i = 0; i < present.size(); ++i) {
        moments_[present[i]] = merge(moments_[present[i]], found[i]);
    }
}

std::vector<Fit> GroupMoments::fits(bool throughOrigin) const {
    std::vector<Fit> fits;
    fits.reserve(moments_.size());
    for (const Moments& moments : moments_) {
        fits.push_back(solve(moments, throughOrigin, device_));
    }
    return fits;
}

} // namespace detail

std::vector<Fit> fitGroups(const Points& points, std::span<const std::uint32_t> groups,
                           std::size_t groupCount, const Options& options) {
    detail::GroupMoments all("fitGroups", options.device);
    all.add(detail::columnsOf("fitGroups", points, options), groups, groupCount);
    return all.fits(options.throughOrigin);
}

} // namespace LinReg
