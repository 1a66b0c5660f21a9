// gpulab._dense: Project 5's QR, SVD and decompositions. It is a module apart, and loaded at its
// first use, since OpenBLAS starts threads, and cuBLAS and cuSOLVER take 200 MB.
#include <chrono>

#include <tensor_kernels/cp.h>
#include <tensor_kernels/qr.h>
#include <tensor_kernels/svd.h>
#include <tensor_kernels/tensor_train.h>
#include <tensor_kernels/tucker.h>

#include "binding.h"

namespace Bindings {
namespace {

using namespace TensorKernels;

Shape shapeOf(const Input& array) {
    return {array.shape_ptr(), array.shape_ptr() + array.ndim()};
}

// With `s` an SVD, and without a QR.
void factor(const Input& a, const Output& left, const std::optional<Output>& s, const Output& right,
            const Where& where) {
    const Shape sizes = shapeOf(a);
    MatrixShape shape{sizes[sizes.size() - 2], sizes.back()};
    for (std::size_t i = 0; i + 2 < sizes.size(); ++i) {
        shape.count *= sizes[i];
    }
    withType<float, double>(a, [&]<class T>(T) {
        runAt(where, a.size(), [&]<class Place>(Place place) {
            const auto in = Place::template view<const T>(a);
            const auto out = [](const Output& array) { return Place::template view<T>(array); };
            s ? svd(in, shape, out(left), out(*s), out(right), place.where)
              : qr(in, shape, out(left), out(right), place.where);
        });
    });
}

// Without a function of the caller's, it takes the GIL only now and then, to look for Ctrl-C.
ProgressHandler handlerFor(nanobind::handle progress) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds interval(100);
    return [=, next = Clock::now() + interval](const Progress& step) mutable {
        const bool tells = !progress.is_none() && step.iterations > 0;
        if (!tells && Clock::now() < next) {
            return;
        }
        const nanobind::gil_scoped_acquire held;
        if (PyErr_CheckSignals() != 0) {
            throw nanobind::python_error();
        }
        if (tells) {
            progress(step.iterations, step.error);
        }
        next = Clock::now() + interval;
    };
}

template <class T>
void append(nanobind::list& arrays, std::vector<Tensor<T>>& tensors) {
    for (Tensor<T>& tensor : tensors) {
        arrays.append(toNumpy(std::move(tensor.values), tensor.shape));
    }
}

template <class T>
void append(nanobind::list& arrays, CpModel<T>& model) {
    arrays.append(toNumpy(std::move(model.weights)));
    append(arrays, model.factors);
}

template <class T>
void append(nanobind::list& arrays, TuckerModel<T>& model) {
    arrays.append(toNumpy(std::move(model.core.values), model.core.shape));
    append(arrays, model.factors);
}

template <class T>
void append(nanobind::list& arrays, TrainModel<T>& model) {
    append(arrays, model.cores);
}

// The result of call(values, shape, last argument), as (arrays, error, iterations, converged,
// device).
template <class Call>
nanobind::tuple decompose(const Input& x, const Where& where, Call call) {
    return withType<float, double>(x, [&]<class T>(T) {
        auto found = runAt(where, SIZE_MAX, [&]<class Place>(Place place) {
            return call(Place::template view<const T>(x), shapeOf(x), place.where);
        });
        nanobind::list arrays;
        append(arrays, found.model);
        return nanobind::make_tuple(arrays, found.error, found.iterations, found.converged,
                                    nameOf(found.device));
    });
}

nanobind::tuple fitCp(const Input& x, std::size_t rank, bool nonNegative, unsigned iterations,
                      double stop, unsigned starts, bool fromSvd, std::uint64_t seed,
                      nanobind::handle progress, const Where& where) {
    const CpOptions options{rank, iterations,           stop,       starts, fromSvd,
                            seed, handlerFor(progress), nonNegative};
    return decompose(x, where, [&](auto values, const Shape& shape, auto last) {
        return cp(values, shape, options, last);
    });
}

nanobind::tuple fitTucker(const Input& x, const Shape& ranks, std::optional<double> tolerance,
                          unsigned iterations, double stop, nanobind::handle progress,
                          const Where& where) {
    const TuckerOptions options{ranks, tolerance, iterations, stop, handlerFor(progress)};
    return decompose(x, where, [&](auto values, const Shape& shape, auto last) {
        return tucker(values, shape, options, last);
    });
}

nanobind::tuple fitTrain(const Input& x, const Shape& ranks, std::optional<double> tolerance,
                         const Where& where) {
    const TrainOptions options{ranks, tolerance, handlerFor(nanobind::handle(Py_None))};
    return decompose(x, where, [&](auto values, const Shape& shape, auto last) {
        return tensorTrain(values, shape, options, last);
    });
}

// All are host arrays of doubles.
double consistencyOf(const Input& x, const Input& weights, const std::vector<Input>& factors) {
    const auto copyOf = [](const Input& array) {
        const std::span<const double> values = OnHost::view<const double>(array);
        return std::vector(values.begin(), values.end());
    };
    CpModel<double> model{copyOf(weights), {}};
    for (const Input& factor : factors) {
        model.factors.push_back({shapeOf(factor), copyOf(factor)});
    }
    const nanobind::gil_scoped_release released;
    return coreConsistency(OnHost::view<const double>(x), shapeOf(x), model);
}

} // namespace
} // namespace Bindings

NB_MODULE(_dense, module) { // NOLINT(performance-unnecessary-value-param): nanobind's signature
    using namespace Bindings;
    translateErrors();
    module.def("factor", factor, arg(), arg(), arg().none(), arg(), arg());
    module.def("cp", fitCp, arg(), arg(), arg(), arg(), arg(), arg(), arg(), arg(), arg().none(),
               arg());
    module.def("tucker", fitTucker, arg(), arg(), arg().none(), arg(), arg(), arg().none(), arg());
    module.def("tt", fitTrain, arg(), arg(), arg().none(), arg());
    module.def("core_consistency", consistencyOf);
}
