// gpulab._core: Projects 1 to 4, whose calls are in the files beside this one.
#ifdef _OPENMP
#include <omp.h>
#endif

#include "binding.h"

namespace {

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

NB_MODULE(_core, module) { // NOLINT(performance-unnecessary-value-param): nanobind's signature
    using namespace Bindings;
    translateErrors();
    module.def("why_no_gpu", GpuLab::whyNoGpu,
               nanobind::call_guard<nanobind::gil_scoped_release>());
    module.def("set_threads", setThreads);
    bindLines(module);
    bindLists(module);
    bindRobust(module);
}
