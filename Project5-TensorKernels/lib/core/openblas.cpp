#include "core/openblas.h"

#include <mutex>

#include <cblas.h>

namespace TensorKernels::detail {
namespace {

// OpenBLAS would thread even these small calls, and they would queue for its pool: a batch then
// takes 15 times as long. The setting is the whole process's, so the last user restores it.
class OneBlasThread {
public:
    OneBlasThread() {
        const std::scoped_lock lock(mutex);
        if (users++ == 0) {
            threadsBefore = openblas_get_num_threads();
            openblas_set_num_threads(1);
        }
    }
    OneBlasThread(const OneBlasThread&) = delete;
    OneBlasThread& operator=(const OneBlasThread&) = delete;
    ~OneBlasThread() {
        const std::scoped_lock lock(mutex);
        if (--users == 0) {
            openblas_set_num_threads(threadsBefore);
        }
    }

private:
    static inline std::mutex mutex;
    static inline int users = 0;
    static inline int threadsBefore = 1;
};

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

void forEachBlasTask(std::size_t tasks, const std::function<void(std::size_t)>& work) {
    const OneBlasThread limit;
    parallelFor(tasks, [&](std::size_t task, std::size_t) { work(task); });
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
