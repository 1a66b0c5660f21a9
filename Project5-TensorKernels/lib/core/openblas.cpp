#include "core/openblas.h"

#include <atomic>
#include <utility>

#include <cblas.h>

#include <gpulab/detail/host_memory.h>

#include "core/locks.h"

#ifndef _WIN32
#include <pthread.h>
#endif

// Neither the DLL nor the library in Python's wheel exports these.
#if !defined(_WIN32) && !defined(GPULAB_SCIPY_OPENBLAS)
#define GPULAB_HAS_BLAS_MEMORY
// NOLINTBEGIN(readability-identifier-naming): OpenBLAS exports these, and declares them nowhere
extern "C" void* blas_memory_alloc(int position);
extern "C" void blas_memory_free(void* buffer);
// NOLINTEND(readability-identifier-naming)
#endif

namespace TensorKernels::detail {
namespace {

// OpenBLAS would thread even these small calls, and they would queue for its pool: a batch then
// takes 15 times as long. The setting is the whole process's, so the last user restores it,
// unless the program has chosen another meanwhile.
class OneBlasThread {
public:
    OneBlasThread() {
        const std::scoped_lock lock(locks().openBlas);
        if (users++ == 0) {
            threadsBefore = openblas_get_num_threads();
            openblas_set_num_threads(1);
        }
    }
    OneBlasThread(const OneBlasThread&) = delete;
    OneBlasThread& operator=(const OneBlasThread&) = delete;
    ~OneBlasThread() {
        const std::scoped_lock lock(locks().openBlas);
        if (--users == 0) {
            restore();
        }
    }

    // The users were other threads, which a child of fork() does not have.
    static void forgetUsers() {
        if (std::exchange(users, 0) > 0) {
            restore();
        }
    }

private:
    static void restore() {
        if (openblas_get_num_threads() == 1) {
            openblas_set_num_threads(threadsBefore);
        }
    }

    static inline int users = 0;
    static inline int threadsBefore = 1;
};

bool isChildOfFork = false;
#ifndef _WIN32
[[maybe_unused]] const int blasForkWatch = pthread_atfork(nullptr, nullptr, [] {
    isChildOfFork = true;
    OneBlasThread::forgetUsers();
});
#endif

} // namespace

std::string describeOpenBlas() {
    const std::string configuration = openblas_get_config();
    std::string text = configuration.substr(0, configuration.find(' ', sizeof("OpenBLAS"))) +
                       ", kernel " + openblas_get_corename() + ", " +
                       std::to_string(openblas_get_num_threads()) + " thread(s)";
#if defined(__GNUC__) && defined(__x86_64__)
    // What an OpenBLAS older than the processor falls back on.
    if (text.find("Prescott") != std::string::npos && __builtin_cpu_supports("avx2")) {
        text += " (too old a kernel for this CPU, which flatters the GPU: set "
                "OPENBLAS_CORETYPE=Haswell)";
    }
#endif
    return text;
}

std::size_t mostBlasThreads() {
    const std::size_t cap = hostMemoryCap();
    return cap == SIZE_MAX ? cap : std::max<std::size_t>(cap >> 30, 1);
}

void reserveBlasMemory([[maybe_unused]] std::string_view call) {
#ifdef GPULAB_HAS_BLAS_MEMORY
    static bool isReserved = false;
    if (mostBlasThreads() == SIZE_MAX) {
        return;
    }
    const std::scoped_lock lock(locks().openBlas);
    if (isReserved) {
        return;
    }
    std::vector<void*> buffers(std::min(mostBlasThreads(), threadCount()));
    try {
        const GpuLab::HostBuffer<std::byte> trial(buffers.size() * blasBufferBytes);
    } catch (const GpuLab::OutOfMemoryError& error) {
        throw GpuLab::OutOfMemoryError(call,
                                       std::string(error.cause()) + " for OpenBLAS to work in");
    }
    std::ranges::generate(buffers, [] { return blas_memory_alloc(0); });
    std::ranges::for_each(buffers, blas_memory_free); // It keeps them for later calls.
    isReserved = true;
#endif
}

void limitBlasAfterFork() {
    if (isChildOfFork && openblas_get_parallel() == OPENBLAS_OPENMP) {
        const std::scoped_lock lock(locks().openBlas);
        openblas_set_num_threads(1);
    }
}

void forEachBlasTask(std::size_t tasks, const std::function<void(std::size_t)>& work) {
    // The OpenMP build keeps to one thread within our loop by itself, and its setting is ours too.
    std::optional<OneBlasThread> limit;
    if (openblas_get_parallel() != OPENBLAS_OPENMP) {
        limit.emplace();
    }
    std::atomic<std::size_t> next = 0;
    parallelFor(std::min({tasks, threadCount(), mostBlasThreads()}), [&](std::size_t, std::size_t) {
        for (std::size_t task = next++; task < tasks; task = next++) {
            work(task);
        }
    });
}

void forEachBlasCall(MatrixShape shape, const std::function<void(std::size_t)>& work) {
    if (!runSideBySide(shape)) {
        for (std::size_t i = 0; i < shape.count; ++i) {
            work(i);
        }
        return;
    }
    forEachBlasTask(shape.count, work);
}

} // namespace TensorKernels::detail
