// One line: fit() and the Accumulator.
#include <gpulab/detail/current_gpu.h>
#include <gpulab/detail/scratch.h>
#include <gpulab/transfer.h>

#include "api/calls.h"
#include "api/errors.h"

namespace LinReg {
namespace detail {

// A core fits points about as fast as it can copy them into a staging slot, so pageable data gains
// nothing from the GPU. Pinned data needs no such copy, and the bus outruns a few cores.
Cost costOfFit(std::size_t points, bool isPinned) {
    const double bytes = 2.0 * sizeof(double) * static_cast<double>(points);
    return {.cpuMs = bytes / 5e6, .busBytes = bytes, .isPinned = isPinned};
}

Cost costOfFit(const Columns& columns) {
    const bool mayPay =
        columns.x.size >= std::size_t{1} << 20 && hasCudaStarted() && GpuLab::hasGpu();
    return costOfFit(columns.x.size, mayPay && isPinned(columns));
}

Measured measure(std::string_view call, const Columns& columns, Target target) {
    Measured found;
    const Cost cost = target.device == Device::Auto ? costOfFit(columns) : Cost{};
    found.device = Call(call, target).run(cost, [&](Place place) {
        if (!target.isResident) {
            found.moments = (place.onGpu ? momentsThroughGpu : momentsOnThreads)(columns);
            return;
        }
        const DeviceScratch<Moments> onGpu(1, place.stream);
        GPULAB_ON_GPU(momentsOnGpu(columns, {.moments = onGpu.data()}, place.stream));
        GpuLab::download(onGpu.span(), std::span(&found.moments, 1), place.stream);
    });
    refuseFault(call, found.moments);
    return found;
}

} // namespace detail

using namespace detail;

Fit fit(const Points& points, const Options& options) {
    const auto [moments, device] =
        measure("fit", columnsOf("fit", points, options), options.device);
    return solveOrThrow("fit", moments, options.throughOrigin, device);
}

void fit(const DevicePoints& points, GpuLab::DeviceSpan<Fit> result, Stream stream,
         const Options& options) {
    Call call("fit", stream);
    const Columns columns = columnsOf("fit", points, options);
    if (result.size() != 1 || result.data() == nullptr) {
        call.refuse("the result must be one Fit in GPU memory");
    }
    const GpuOutput output{.fits = result.data(), .throughOrigin = options.throughOrigin};
    call.run([&](Place) { GPULAB_ON_GPU(momentsOnGpu(columns, output, stream)); });
}

void Accumulator::add(const Points& points) {
    const Columns columns = columnsOf("Accumulator::add", points, options_);
    const auto [moments, device] = measure("Accumulator::add", columns, options_.device);
    moments_ = detail::merge(moments_, moments);
    used_ = device == Device::Gpu ? device : used_;
}

void Accumulator::add(const DevicePoints& points, Stream stream) {
    const Columns columns = columnsOf("Accumulator::add", points, options_);
    moments_ = detail::merge(moments_, measure("Accumulator::add", columns, stream).moments);
    used_ = Device::Gpu;
}

void Accumulator::merge(const Accumulator& other) {
    moments_ = detail::merge(moments_, other.moments_);
    used_ = other.used_ == Device::Gpu ? other.used_ : used_;
}

Accumulator::State Accumulator::state() const {
    const auto& [tally, weight, x0, y0, meanX, sxx, slope, slopeLow, level, rss] = moments_;
    return {tally.count,
            tally.dropped,
            {weight, x0, y0, meanX, sxx, slope, slopeLow, level, rss},
            used_ == Device::Gpu};
}

Accumulator Accumulator::fromState(const State& state, const Options& options) {
    const auto& [weight, x0, y0, meanX, sxx, slope, slopeLow, level, rss] = state.moments;
    Accumulator accumulator(options);
    accumulator.moments_ = {
        {state.count, state.dropped}, weight, x0, y0, meanX, sxx, slope, slopeLow, level, rss};
    accumulator.used_ = state.usedGpu ? Device::Gpu : Device::Cpu;
    return accumulator;
}

Fit Accumulator::fit() const {
    return solveOrThrow("Accumulator::fit", moments_, options_.throughOrigin, used_);
}

} // namespace LinReg
