// Host series through the GPU, a window of points at a time. A series may span windows.
#include <algorithm>
#include <vector>

#include <gpulab/detail/scratch.h>
#include <gpulab/transfer.h>

#include "engines.h"

namespace LinReg::detail {
namespace {

constexpr std::size_t windowBytes = 48'000'000;

// As float32 if it is a plain array of them, and otherwise as float64.
Strided sendColumn(const Strided& column, std::byte* device) {
    const Type type = isPlain(column, Type::Float32) ? Type::Float32 : Type::Float64;
    if (isPlain(column, type)) {
        uploadBytes(column.data, device, column.size * (type == Type::Float32 ? 4 : 8), nullptr);
    } else {
        GpuLab::HostBuffer<double> converted(column.size);
        parallelRanges(column.size, [&](std::size_t begin, std::size_t end) {
            convert(column, begin, end - begin, converted.data() + begin);
        });
        uploadBytes(converted.data(), device, column.size * sizeof(double), nullptr);
    }
    return {device, column.size, type};
}

} // namespace

void seriesThroughGpu(const Columns& columns, std::span<const std::uint64_t> offsets,
                      std::span<Moments> out) {
    std::ranges::fill(out, Moments{});
    if (out.empty()) {
        return;
    }
    const std::size_t columnCount = columns.weighted ? 3 : 2;
    const std::size_t window = std::min<std::size_t>(windowBytes / columnCount / sizeof(double),
                                                     offsets.back() - offsets.front());
    const std::size_t columnBytes = window * sizeof(double);
    const DeviceScratch<std::byte> points(columnCount * columnBytes, nullptr);
    const DeviceScratch<std::uint64_t> cutOffsets(offsets.size(), nullptr);
    const DeviceScratch<Moments> parts(out.size(), nullptr);

    for (std::uint64_t begin = offsets.front(); begin < offsets.back(); begin += window) {
        const std::uint64_t end = std::min<std::uint64_t>(begin + window, offsets.back());
        Columns part = slice(columns, begin, end);
        part.x = sendColumn(part.x, points.data());
        part.y = sendColumn(part.y, points.data() + columnBytes);
        if (part.weighted) {
            part.weights = sendColumn(part.weights, points.data() + 2 * columnBytes);
        }

        const auto first = std::ranges::upper_bound(offsets, begin) - 1;
        std::vector<std::uint64_t> local(first, std::ranges::lower_bound(offsets, end) + 1);
        for (std::uint64_t& offset : local) {
            offset = std::clamp(offset, begin, end) - begin;
        }
        const std::size_t count = local.size() - 1;
        GpuLab::upload(local, cutOffsets.span().first(local.size()));
        GPULAB_ON_GPU(
            seriesOnGpu(part, cutOffsets.data(), count, {.moments = parts.data()}, nullptr));

        Moments* target = out.data() + (first - offsets.begin());
        const Moments earlier = *target; // Only the first series can have begun in another window.
        GpuLab::download(parts.span().first(count), std::span(target, count));
        *target = merge(earlier, *target);
    }
}

} // namespace LinReg::detail
