#include "binding.h"

#ifdef GPULAB_HAS_CUDA
#include <gpulab/cuda_check.h>
#endif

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

} // namespace

void translateErrors() {
    nanobind::register_exception_translator(translate);
}

} // namespace Bindings
