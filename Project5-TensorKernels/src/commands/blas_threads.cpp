#include "commands/blas_threads.h"

#ifdef __linux__
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <cblas.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/openblas.h"

namespace TensorKernels::Driver {
namespace {

// 0 if it is not set.
std::size_t countInEnvironment(const char* name) {
    const char* const text = std::getenv(name);
    return text == nullptr ? 0 : std::strtoul(text, nullptr, 10);
}

// What OpenBLAS would take without a cap.
std::size_t blasThreadsWanted(const char* setting) {
    for (const char* name : {setting, "OMP_NUM_THREADS"}) {
        if (const std::size_t count = countInEnvironment(name); count > 0) {
            return count;
        }
    }
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

bool capLeavesRoomFor(std::size_t bytes) {
    void* const trial =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

} // namespace

void fitBlasThreadsToCap(int /*argc*/, char** argv, char** environment) {
    if (detail::mostBlasThreads() == SIZE_MAX) {
        return;
    }
    environ = environment; // The C library has not started either.
    const bool isOpenMp = openblas_get_parallel() == OPENBLAS_OPENMP;
    const char* const setting = isOpenMp ? "OMP_NUM_THREADS" : "OPENBLAS_NUM_THREADS";
    const std::size_t threads = std::min(blasThreadsWanted(setting), detail::mostBlasThreads());

    // The pthreads build takes the calling thread's buffer only when it is called.
    constexpr std::size_t otherLibrariesBytes = std::size_t{32} << 20;
    const std::size_t buffers = isOpenMp ? threads : threads - 1;
    if (!capLeavesRoomFor(otherLibrariesBytes + buffers * detail::blasBufferBytes)) {
        std::fputs("tensor_kernels: out of memory: its libraries cannot start under this ulimit; "
                   "raise it\n",
                   stderr);
        _exit(3);
    }
    if (countInEnvironment(setting) != threads) {
        setenv(setting, std::to_string(threads).c_str(), 1);
        execv("/proc/self/exe", argv);
    }
}

} // namespace TensorKernels::Driver
#endif
