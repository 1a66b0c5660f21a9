// A thread for each entry of C. Each multiply-add needs two loads, so the caches set the pace and
// the arithmetic units stand idle.
#include <gpulab/detail/launch.cuh>

#include "matmul/rungs.h"

namespace TensorKernels::detail {
namespace {

template <class T>
__global__ void multiplyEntries(MatmulJob<T> job) {
    const std::size_t i = globalThread() / job.shape.n;
    const std::size_t j = globalThread() % job.shape.n;
    if (i < job.shape.m) {
        T sum = 0;
        for (std::size_t p = 0; p < job.shape.k; ++p) {
            sum += job.left(i, p) * job.right(p, j);
        }
        job.c[globalThread()] = sum;
    }
}

} // namespace

template <class T>
void naiveMatmul(const MatmulJob<T>& job) {
    constexpr unsigned threads = 256;
    multiplyEntries<<<blocksFor(job.shape.m * job.shape.n, threads), threads, 0,
                      job.place.stream>>>(job);
    GpuLab::checkLaunch("multiplyEntries");
}

template void naiveMatmul(const MatmulJob<float>&);
template void naiveMatmul(const MatmulJob<double>&);

} // namespace TensorKernels::detail
