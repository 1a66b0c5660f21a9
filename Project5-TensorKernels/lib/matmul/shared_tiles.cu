// The threads of a block need the same rows of A and columns of B, so they load a 32 x 32 tile of
// each into shared memory together, and each value from global memory is used 32 times. Every
// multiply-add still reads two values from shared memory, which is now the limit.
#include <gpulab/detail/launch.cuh>

#include "matmul/rungs.h"

namespace TensorKernels::detail {
namespace {

constexpr unsigned tileSide = 32;

template <class T>
__global__ void __launch_bounds__(tileSide* tileSide)
    multiplyTiles(MatmulJob<T> job, unsigned tilesAcross) {
    __shared__ T left[tileSide][tileSide];
    __shared__ T right[tileSide][tileSide];
    const ProductShape shape = job.shape;
    const unsigned y = threadIdx.x / tileSide;
    const unsigned x = threadIdx.x % tileSide;
    const std::size_t i = std::size_t{blockIdx.x / tilesAcross} * tileSide + y;
    const std::size_t j = std::size_t{blockIdx.x % tilesAcross} * tileSide + x;

    T sum = 0;
    for (std::size_t start = 0; start < shape.k; start += tileSide) {
        left[y][x] = i < shape.m && start + x < shape.k ? job.left(i, start + x) : 0;
        right[y][x] = start + y < shape.k && j < shape.n ? job.right(start + y, j) : 0;
        __syncthreads();
        for (unsigned p = 0; p < tileSide; ++p) {
            sum += left[y][p] * right[p][x];
        }
        __syncthreads();
    }
    if (i < shape.m && j < shape.n) {
        job.c[i * shape.n + j] = sum;
    }
}

} // namespace

template <class T>
void sharedTilesMatmul(const MatmulJob<T>& job) {
    const unsigned across = blocksFor(job.shape.n, tileSide);
    multiplyTiles<<<blocksFor(job.shape.m, tileSide) * across, tileSide * tileSide, 0,
                    job.place.stream>>>(job, across);
    GpuLab::checkLaunch("multiplyTiles");
}

template void sharedTilesMatmul(const MatmulJob<float>&);
template void sharedTilesMatmul(const MatmulJob<double>&);

} // namespace TensorKernels::detail
