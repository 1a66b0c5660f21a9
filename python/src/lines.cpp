// Project 1: line fits.
#include <numeric>

#include <gpulab/transfer.h>
#include <linreg/linreg.h>

#include "binding.h"

namespace Bindings {
namespace {

using LinReg::Accumulator;
using Vector = nanobind::ndarray<nanobind::ro, nanobind::ndim<1>>;

// Accumulator::State, flat, as Python has pickled it since format 1.
using FlatState = std::tuple<std::uint64_t, std::uint64_t, double, double, double, double, double,
                             double, double, double, double, bool>;

FlatState flatten(const Accumulator& accumulator) {
    const Accumulator::State state = accumulator.state();
    return std::tuple_cat(std::tuple(state.count, state.dropped), state.moments,
                          std::tuple(state.usedGpu));
}

Accumulator accumulatorOf(const FlatState& state, const LinReg::Options& options = {}) {
    const auto& [count, dropped, a, b, c, d, e, f, g, h, i, usedGpu] = state;
    return Accumulator::fromState({count, dropped, {a, b, c, d, e, f, g, h, i}, usedGpu}, options);
}

template <class Place>
auto pointsOf(Place, const Vector& x, const Vector& y, const std::optional<Vector>& weights) {
    using Column = std::conditional_t<Place::isGpu, LinReg::DeviceColumn, LinReg::Column>;
    const auto columnIn = [](const Vector& array) {
        return withType<double, float, std::int64_t, std::int32_t, std::int16_t, std::int8_t,
                        std::uint64_t, std::uint32_t, std::uint16_t, std::uint8_t, bool>(
            array, [&]<class T>(T) {
                return Column(static_cast<const T*>(array.data()), array.shape(0), array.stride(0));
            });
    };
    using Points = std::conditional_t<Place::isGpu, LinReg::DevicePoints, LinReg::Points>;
    return Points{columnIn(x), columnIn(y),
                  weights ? std::optional(columnIn(*weights)) : std::nullopt};
}

FlatState measure(const Vector& x, const Vector& y, const std::optional<Vector>& weights,
                  bool dropNan, const Where& where) {
    return runAt(where, x.size(), [&]<class Place>(Place place) {
        if constexpr (Place::isGpu) {
            Accumulator accumulator({.dropNan = dropNan});
            accumulator.add(pointsOf(place, x, y, weights), place.where);
            return flatten(accumulator);
        } else {
            Accumulator accumulator({.dropNan = dropNan, .device = place.where});
            accumulator.add(pointsOf(place, x, y, weights));
            return flatten(accumulator);
        }
    });
}

FlatState merge(const FlatState& first, const FlatState& second) {
    Accumulator both = accumulatorOf(first);
    both.merge(accumulatorOf(second));
    return flatten(both);
}

auto solve(const FlatState& state, bool throughOrigin) {
    const LinReg::Fit fit = accumulatorOf(state, {.throughOrigin = throughOrigin}).fit();
    return std::tuple(fit.slope, fit.intercept, fit.slopeStderr, fit.interceptStderr, fit.r2,
                      fit.residualSd, fit.n, fit.dropped, nameOf(fit.device));
}

// On the GPU the points are sorted by group.
nanobind::dict fitLines(const Vector& x, const Vector& y, const std::optional<Vector>& weights,
                        const HostInput<std::uint32_t>& groups, std::size_t count, bool dropNan,
                        bool throughOrigin, const Where& where) {
    using LinReg::Fit;
    const std::span<const std::uint32_t> codes = OnHost::view<const std::uint32_t>(groups);
    const std::vector<Fit> fits = runAt(where, x.size(), [&]<class Place>(Place place) {
        if constexpr (Place::isGpu) {
            std::vector<std::uint64_t> offsets(count + 1);
            for (const std::uint32_t code : codes) {
                ++offsets.at(code + 1);
            }
            std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
            const auto starts = GpuLab::toGpu(offsets, place.where);
            GpuLab::DeviceBuffer<Fit> found(count);
            LinReg::fitSeries(pointsOf(place, x, y, weights), starts.span(), found.span(),
                              place.where, {throughOrigin, dropNan});
            return GpuLab::toHost(found, place.where);
        } else {
            return LinReg::fitGroups(pointsOf(place, x, y, weights), codes, count,
                                     {throughOrigin, dropNan, place.where});
        }
    });
    nanobind::dict columns;
    columns["slope"] = columnOf<double>(fits, &Fit::slope);
    columns["intercept"] = columnOf<double>(fits, &Fit::intercept);
    columns["slope_stderr"] = columnOf<double>(fits, &Fit::slopeStderr);
    columns["intercept_stderr"] = columnOf<double>(fits, &Fit::interceptStderr);
    columns["r2"] = columnOf<double>(fits, &Fit::r2);
    columns["residual_sd"] = columnOf<double>(fits, &Fit::residualSd);
    columns["n"] = columnOf<std::int64_t>(fits, &Fit::n);
    columns["dropped"] = columnOf<std::int64_t>(fits, &Fit::dropped);
    columns["status"] = columnOf<int>(fits, &Fit::status);
    return columns;
}

} // namespace

void bindLines(nanobind::module_& module) {
    module.def("measure", measure, arg(), arg(), arg().none(), arg(), arg());
    module.def("merge", merge);
    module.def("solve", solve);
    module.def("fit_lines", fitLines, arg(), arg(), arg().none(), arg(), arg(), arg(), arg(),
               arg());
    module.def("describe_line",
               [](int status) { return describe(static_cast<LinReg::Status>(status)); });
}

} // namespace Bindings
