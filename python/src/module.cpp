// gpulab._core: errors, devices and threads. Each subproject's calls have a file beside this one.
#ifdef _OPENMP
#include <omp.h>
#endif

#include <utility>

#ifdef GPULAB_HAS_CUDA
#include <gpulab/cuda_check.h>
#endif

#include "binding.h"

namespace Bindings {

#ifdef GPULAB_HAS_CUDA
ChosenGpu::ChosenGpu(int gpu) {
    GpuLab::checkCuda(cudaGetDevice(&before_), "cudaGetDevice");
    GpuLab::checkCuda(cudaSetDevice(gpu), "cudaSetDevice");
}

ChosenGpu::~ChosenGpu() {
    cudaSetDevice(before_);
}
#else
ChosenGpu::ChosenGpu(int gpu) : before_(gpu) {
    GpuLab::requireGpu("an array on GPU " + std::to_string(before_));
}

ChosenGpu::~ChosenGpu() = default;
#endif

namespace {

void translate(const std::exception_ptr& thrown, void*) {
    try {
        std::rethrow_exception(thrown);
    } catch (const GpuLab::InputError& error) {
        PyErr_SetString(PyExc_ValueError, error.cause());
    } catch (const GpuLab::OutOfMemoryError& error) {
        PyErr_SetString(PyExc_MemoryError, error.what());
    } catch (const GpuLab::Error& error) {
        PyErr_SetString(PyExc_RuntimeError, error.what());
    }
}

int setThreads([[maybe_unused]] int count) {
#ifdef _OPENMP
    const int before = omp_get_max_threads();
    omp_set_num_threads(count);
    return before;
#else
    return 1;
#endif
}

} // namespace
} // namespace Bindings

NB_MODULE(_core, module) { // NOLINT(performance-unnecessary-value-param): nanobind's signature
    using namespace Bindings;
    nanobind::register_exception_translator(translate);
    module.def("why_no_gpu", GpuLab::whyNoGpu,
               nanobind::call_guard<nanobind::gil_scoped_release>());
    module.def("set_threads", setThreads);
    bindLines(module);
    bindLists(module);
    bindRobust(module);
    bindTensors(module);
}
