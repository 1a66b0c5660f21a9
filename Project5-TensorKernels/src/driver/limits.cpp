#include "driver/limits.h"

#include <gpulab/harness/rung_table.h>
#include <gpulab/timer.h>

#include "core/passes.h"
#include "matmul/rungs.h"

namespace TensorKernels::Driver {
namespace {

using namespace detail;
using GpuLab::Harness::Processor;

template <class T>
double productMs(std::size_t n, Place place) {
    Workspace<T> factor(n * n, place);
    Workspace<T> product(n * n, place);
    fillRandom(factor.data(), n * n, 0, place);
    releaseThreads();
    double leastMs = HUGE_VAL;
    for (int run = 0; run < 4; ++run) {
        const GpuLab::CpuTimer timer;
        bestMatmul<T>({factor.data(), factor.data(), product.data(), {n, n, n}, place});
        if (place.onGpu) {
            GpuLab::synchronize();
        }
        leastMs = std::min(leastMs, timer.elapsedMs());
    }
    return leastMs;
}

// It doubles only while the next product takes under 0.2 s: Windows ends a kernel after two.
template <class T>
double measureProduct(Processor processor) {
    const Place place{processor == Processor::Gpu};
    const std::size_t largest = place.onGpu ? 4096 : threadCount() > 4 ? 2048 : 1024;
    for (std::size_t n = 1024;; n *= 2) {
        if (const double ms = productMs<T>(n, place); n == largest || 8 * ms > 200) {
            return 2e-6 * std::pow(n, 3) / ms;
        }
    }
}

} // namespace

template <class T>
double arithmeticLimit(Processor processor) {
    static GpuLab::Harness::OnEach<double> limits(measureProduct<T>);
    return limits[processor];
}

template double arithmeticLimit<float>(Processor);
template double arithmeticLimit<double>(Processor);

} // namespace TensorKernels::Driver
