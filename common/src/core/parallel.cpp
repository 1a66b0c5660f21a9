#include <gpulab/detail/parallel.h>

#include <atomic>
#include <exception>

#ifdef _OPENMP
#include <omp.h>
#endif
#ifndef _WIN32
#include <pthread.h>
#endif

namespace GpuLab::detail {
#ifdef _OPENMP
namespace {

// fork() does not copy OpenMP's threads, and GCC's runtime would wait for them for ever. Python's
// multiprocessing forks, so a child works on one thread.
bool isForked = false;
#ifndef _WIN32
[[maybe_unused]] const int forkWatch = pthread_atfork(nullptr, nullptr, [] { isForked = true; });
#endif

} // namespace
#endif

std::size_t threadCount() {
#ifdef _OPENMP
    return isForked ? 1 : static_cast<std::size_t>(omp_get_max_threads());
#else
    return 1;
#endif
}

void parallelFor(std::size_t tasks, const std::function<void(std::size_t, std::size_t)>& body) {
    std::atomic<std::size_t> nextTask = 0;
    std::atomic<std::size_t> nextWorker = 0;
    std::atomic_flag failed;
    std::exception_ptr failure;
    // A shared counter, not `omp for`: no OpenMP schedule promises that tasks start in order.
#ifdef _OPENMP
#pragma omp parallel if (tasks > 1 && !isForked)
#endif
    {
        const std::size_t worker = nextWorker++;
        try {
            for (std::size_t task = nextTask++; task < tasks; task = nextTask++) {
                body(task, worker);
            }
        } catch (...) {
            nextTask = tasks;
            if (!failed.test_and_set()) {
                failure = std::current_exception();
            }
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void releaseThreads() {
#if defined(_OPENMP) && defined(__GNUC__)
    if (!isForked) {
        omp_pause_resource_all(omp_pause_soft);
    }
#endif
}

void parallelRanges(std::size_t size, const std::function<void(std::size_t, std::size_t)>& body) {
    const Chunks chunks{size, std::size_t{1} << 18};
    parallelFor(chunks.count(), [&](std::size_t chunk, std::size_t) {
        body(chunks.begin(chunk), chunks.end(chunk));
    });
}

} // namespace GpuLab::detail
