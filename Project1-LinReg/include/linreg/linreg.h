// Least-squares line fits, in one pass over the data and in double precision.
//
//     const LinReg::Fit line = LinReg::fit(x, y);
//     const LinReg::Fit weighted = LinReg::fit({x, y, weights}, {.dropNan = true});
//
// Every call throws GpuLab::InputError for arrays of unequal length, and GpuLab::DeviceError if it
// needs a GPU and there is none. The same input on the same device gives the same bits, whatever
// the number of threads.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <gpulab/arrays.h>
#include <linreg/detail/columns.h>
#include <linreg/detail/moments.h>
#include <linreg/fit.h>

namespace LinReg {

/// A view of host memory: a std::span, vector or array of float, double or integers.
class Column {
public:
    template <GpuLab::HostArray A>
        requires detail::Number<GpuLab::ElementOf<A>>
    Column(const A& array)
        : view_{std::data(array), std::size(array), detail::typeOf<GpuLab::ElementOf<A>>} {}

    /// With `stride` elements from each value to the next.
    template <detail::Number T>
    explicit Column(const T* data, std::size_t size, std::ptrdiff_t stride)
        : view_{data, size, detail::typeOf<T>, stride} {}

private:
    friend struct detail::Viewer;
    detail::Strided view_;
};

/// The same of GPU memory: a DeviceSpan or a DeviceBuffer.
class DeviceColumn {
public:
    template <GpuLab::DeviceArray A>
        requires detail::Number<GpuLab::ElementOf<A>>
    DeviceColumn(const A& array)
        : view_{GpuLab::detail::dataOf(array), array.size(), detail::typeOf<GpuLab::ElementOf<A>>} {
    }

    /// With `stride` elements from each value to the next.
    template <detail::Number T>
    explicit DeviceColumn(const T* data, std::size_t size, std::ptrdiff_t stride)
        : view_{data, size, detail::typeOf<T>, stride} {}

private:
    friend struct detail::Viewer;
    detail::Strided view_;
};

/// A point of weight 0 is left out, whatever it holds, and not counted.
struct Points {
    Column x;
    Column y;
    std::optional<Column> weights{};
};

struct DevicePoints {
    DeviceColumn x;
    DeviceColumn y;
    std::optional<DeviceColumn> weights{};
};

struct Options {
    bool throughOrigin = false; ///< Fit y = slope * x.
    bool dropNan = false;       ///< Leave out a point whose x, y or weight is NaN.
    /// For host data, which streams through the GPU and so may be larger than its memory. Auto
    /// never starts CUDA.
    GpuLab::Device device = GpuLab::Device::Auto;
};

/// Throws InputError, with the cause, in place of any status but Ok.
Fit fit(const Points& points, const Options& options = {});

inline Fit fit(const Column& x, const Column& y, const Options& options = {}) {
    return fit(Points{x, y}, options);
}

/// One fit for each series: series i is the points from offsets[i] up to offsets[i + 1]. A series
/// that has no fit says so in its status. Throws InputError if the offsets fall, or pass the end.
std::vector<Fit> fitSeries(const Points& points, std::span<const std::uint64_t> offsets,
                           const Options& options = {});

/// The same for points in any order: point i belongs to groups[i], which is below `groupCount`.
std::vector<Fit> fitGroups(const Points& points, std::span<const std::uint32_t> groups,
                           std::size_t groupCount, const Options& options = {});

/// Queues a fit on `stream`, and neither waits nor, once warm, allocates. `result` has one element,
/// whose status tells of bad data.
void fit(const DevicePoints& points, GpuLab::DeviceSpan<Fit> result,
         GpuLab::Stream stream = nullptr, const Options& options = {});

/// Queues all the series at once. `results` has one element fewer than `offsets`.
void fitSeries(const DevicePoints& points, GpuLab::DeviceSpan<const std::uint64_t> offsets,
               GpuLab::DeviceSpan<Fit> results, GpuLab::Stream stream = nullptr,
               const Options& options = {});

/// A fit of points that come in chunks, as accurate as of all at once. It has a fixed size and is
/// trivially copyable, so it can be sent between processes of one build.
class Accumulator {
public:
    explicit Accumulator(const Options& options = {}) : options_(options) {}

    /// Throws InputError for a NaN, an infinity or a negative weight, and then adds nothing.
    void add(const Points& points);
    /// The same, after the stream's earlier work. It waits for the stream.
    void add(const DevicePoints& points, GpuLab::Stream stream = nullptr);
    /// Adds the other's points. This one's options stay.
    void merge(const Accumulator& other);

    /// The fit so far. Throws as fit() does.
    Fit fit() const;

    /// What it has gathered, as plain numbers that any build takes back.
    struct State {
        std::uint64_t count = 0;
        std::uint64_t dropped = 0;
        std::array<double, 9> moments{};
        bool usedGpu = false;
    };
    State state() const;
    static Accumulator fromState(const State& state, const Options& options = {});

private:
    Options options_;
    detail::Moments moments_;
    GpuLab::Device used_ = GpuLab::Device::Cpu;
};

} // namespace LinReg
