// cudalinreg._core: the library's calls on one-dimensional arrays. _core.pyi describes them, and
// the Python files have made the arguments ready.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>

#include <gpulab/detail/current_gpu.h>

#include "api/calls.h"
#include "api/errors.h"
#include "fit/block.h"

namespace {

using namespace LinReg;
using namespace LinReg::detail;
using nanobind::arg;

using Array = nanobind::ndarray<nanobind::ro, nanobind::ndim<1>>;
template <class T>
using HostVector =
    nanobind::ndarray<const T, nanobind::ndim<1>, nanobind::c_contig, nanobind::device::cpu>;

// Moments, and whether the GPU found any of them, as plain numbers that Python can pickle.
using State = std::tuple<std::uint64_t, std::uint64_t, double, double, double, double, double,
                         double, double, double, double, bool>;

constexpr std::string_view call = "cudalinreg";

State stateOf(const Moments& m, bool usedGpu) {
    return {m.tally.count, m.tally.dropped, m.weight,   m.x0,    m.y0,  m.meanX,
            m.sxx,         m.slope,         m.slopeLow, m.level, m.rss, usedGpu};
}

Moments momentsIn(const State& state) {
    const auto& [count, dropped, weight, x0, y0, meanX, sxx, slope, low, level, rss, gpu] = state;
    return {{count, dropped}, weight, x0, y0, meanX, sxx, slope, low, level, rss};
}

Strided stridedOf(const Array& array) {
    using Code = nanobind::dlpack::dtype_code;
    const auto code = static_cast<Code>(array.dtype().code);
    const std::size_t bytes = array.itemsize();
    const bool isInteger = code == Code::Int || code == Code::UInt || code == Code::Bool;
    if (bytes > 8 || (!isInteger && (code != Code::Float || bytes < 4))) {
        throw nanobind::type_error("a GPU array must hold float32, float64 or integers");
    }
    const Type type = isInteger ? integerType(code == Code::Int, bytes)
                                : (bytes == 4 ? Type::Float32 : Type::Float64);
    return {array.data(), array.shape(0), type, array.stride(0)};
}

Columns columnsOf(const Array& x, const Array& y, const std::optional<Array>& weights,
                  bool dropNan) {
    const Columns columns{stridedOf(x), stridedOf(y), weights ? stridedOf(*weights) : Strided{},
                          weights.has_value(), dropNan};
    checkColumns(call, columns);
    return columns;
}

Device deviceNamed(const std::string& name) {
    return name == "gpu" ? Device::Gpu : name == "cpu" ? Device::Cpu : Device::Auto;
}

State measureArrays(const Array& x, const Array& y, const std::optional<Array>& weights,
                    bool dropNan, const std::string& device, bool oneThread) {
    const Columns columns = columnsOf(x, y, weights, dropNan);
    // Taking the GIL back can cost a thread's whole turn, 5 ms, which is far more than a small fit.
    constexpr std::size_t quickPoints = 4096;
    const bool isResident = x.device_type() != nanobind::device::cpu::value;
    std::optional<nanobind::gil_scoped_release> released;
    if (isResident || device == "gpu" || columns.x.size > quickPoints) {
        released.emplace();
    }
    const auto onOneThread = [](const Columns& all) { return momentsOfRange(all, 0, all.x.size); };
    std::optional<CurrentGpu> current;
    if (isResident) {
        current.emplace(x.device_id());
    }
    const Target target = isResident ? Target(Stream{}) : Target(deviceNamed(device));
    const Measured found =
        measure(call, columns, target, oneThread ? +onOneThread : momentsOnThreads);
    return stateOf(found.moments, found.device == Device::Gpu);
}

State mergeStates(const State& a, const State& b) {
    return stateOf(merge(momentsIn(a), momentsIn(b)), std::get<bool>(a) || std::get<bool>(b));
}

auto solveState(const State& state, bool throughOrigin) {
    const Fit fit = solveOrThrow(call, momentsIn(state), throughOrigin, Device::Cpu);
    return std::tuple(fit.slope, fit.intercept, fit.slopeStderr, fit.interceptStderr, fit.r2,
                      fit.residualSd, fit.n, fit.dropped, std::get<bool>(state) ? "gpu" : "cpu");
}

// _groups.py reads these as a NumPy record array.
template <class Work>
nanobind::bytes fitsAsBytes(Work work) {
    static_assert(offsetof(Fit, intercept) == 8 && offsetof(Fit, slopeStderr) == 16 &&
                  offsetof(Fit, interceptStderr) == 24 && offsetof(Fit, residualSd) == 32 &&
                  offsetof(Fit, r2) == 40 && offsetof(Fit, n) == 48 &&
                  offsetof(Fit, dropped) == 56 && offsetof(Fit, status) == 64 && sizeof(Fit) == 72);
    std::vector<Fit> fits;
    {
        const nanobind::gil_scoped_release released;
        fits = work();
    }
    return nanobind::bytes(fits.data(), fits.size() * sizeof(Fit));
}

nanobind::bytes fitHostGroups(const Array& x, const Array& y, const std::optional<Array>& weights,
                              bool dropNan, const std::string& device,
                              const HostVector<std::uint32_t>& groups, std::size_t groupCount,
                              bool throughOrigin) {
    const Columns columns = columnsOf(x, y, weights, dropNan);
    return fitsAsBytes([&] {
        GroupMoments all(call, deviceNamed(device));
        all.add(columns, {groups.data(), groups.size()}, groupCount);
        return all.fits(throughOrigin);
    });
}

nanobind::bytes fitGpuSeries(const Array& x, const Array& y, const std::optional<Array>& weights,
                             bool dropNan, const HostVector<std::uint64_t>& offsets,
                             bool throughOrigin) {
    const Columns columns = columnsOf(x, y, weights, dropNan);
    return fitsAsBytes([&] {
        const CurrentGpu current(x.device_id());
        std::vector<Fit> fits(offsets.size() - 1);
        const std::uint64_t* starts = nullptr;
        GpuOutput output{.throughOrigin = throughOrigin};
        Call series(call, Device::Gpu);
        series.add("offsets", std::span<const std::uint64_t>(offsets.data(), offsets.size()),
                   {offsets.size()}, starts);
        series.add("fits", std::span(fits), {fits.size()}, output.fits);
        series.run([&](Place) {
            GPULAB_ON_GPU(seriesOnGpu(columns, starts, fits.size(), output, nullptr));
        });
        return fits;
    });
}

void translate(const std::exception_ptr& thrown, void*) {
    try {
        std::rethrow_exception(thrown);
    } catch (const GpuLab::InputError& error) {
        std::string message = error.cause();
        if (const std::size_t at = message.find("set dropNan"); at != std::string::npos) {
            message.replace(at, 11, "pass drop_nan=True");
        }
        PyErr_SetString(PyExc_ValueError, message.c_str());
    } catch (const GpuLab::OutOfMemoryError& error) {
        PyErr_SetString(PyExc_MemoryError, error.what());
    } catch (const GpuLab::DeviceError& error) {
        PyErr_SetString(PyExc_RuntimeError, error.what());
    }
}

} // namespace

NB_MODULE(_core, module) { // NOLINT(performance-unnecessary-value-param): nanobind's signature
    nanobind::register_exception_translator(translate);
    module.def("measure", measureArrays, arg("x"), arg("y"), arg("weights").none(), arg("drop_nan"),
               arg("device"), arg("one_thread"));
    module.def("merge", mergeStates);
    module.def("solve", solveState);
    module.def("fit_host_groups", fitHostGroups, arg("x"), arg("y"), arg("weights").none(),
               arg("drop_nan"), arg("device"), arg("groups"), arg("count"), arg("through_origin"));
    module.def("fit_gpu_series", fitGpuSeries, arg("x"), arg("y"), arg("weights").none(),
               arg("drop_nan"), arg("offsets"), arg("through_origin"));
    module.def("describe", [](int status) { return describe(static_cast<Status>(status)); });
    module.def("why_no_gpu", GpuLab::whyNoGpu,
               nanobind::call_guard<nanobind::gil_scoped_release>());
}
