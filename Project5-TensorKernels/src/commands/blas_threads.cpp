#include "commands/blas_threads.h"

#include <cstdlib>

#include <cblas.h>

#include "core/openblas.h"

#ifdef __linux__
#include <unistd.h>
#endif

namespace TensorKernels::Driver {

void fitBlasThreadsToCap([[maybe_unused]] char** argv) {
#ifdef __linux__
    const std::size_t most = detail::mostBlasThreads();
    const char* const setting =
        openblas_get_parallel() == OPENBLAS_OPENMP ? "OMP_NUM_THREADS" : "OPENBLAS_NUM_THREADS";
    if (static_cast<std::size_t>(openblas_get_num_threads()) > most) {
        setenv(setting, std::to_string(most).c_str(), 1);
        execv("/proc/self/exe", argv);
    }
#endif
}

} // namespace TensorKernels::Driver
