#include "qr/gram.h"

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

#include "core/vendor.cuh"

namespace TensorKernels::detail {
namespace {

// A block takes 32 entries, and each of its warps a share of the parts.
template <class T>
__global__ void __launch_bounds__(OneBlock::threads)
    addParts(const T* parts, std::size_t count, std::size_t size, double* gram) {
    __shared__ double sums[OneBlock::rows][warpLanes];
    const std::size_t entry = std::size_t{blockIdx.x} * warpLanes + laneIndex();
    double sum = 0;
    for (std::size_t part = warpIndex(); entry < size && part < count; part += OneBlock::rows) {
        sum += parts[part * size + entry];
    }
    sums[warpIndex()][laneIndex()] = sum;
    __syncthreads();
    if (warpIndex() == 0 && entry < size) {
        for (unsigned warp = 1; warp < OneBlock::rows; ++warp) {
            sum += sums[warp][laneIndex()];
        }
        gram[entry] += sum;
    }
}

template <class T>
__global__ void __launch_bounds__(OneBlock::threads)
    choleskyInBlock(CholeskyStep<T> step, bool inShared, PassOutcome* outcome) {
    __shared__ double vectors[3 * mostTallColumns];
    step.vectors = vectors;
    double* const work = inShared ? dynamicShared<double>() : step.gram;
    const PassOutcome found = Cholesky(step, work, OneBlock{warpIndex(), laneIndex()}).run();
    if (threadIdx.x == 0) {
        *outcome = found;
    }
}

} // namespace

// As one product, a small Gram matrix would be a single tile, and the work of a single block.
template <class T>
void addGramOnGpu(RowBlock<const T> a, std::size_t columns, double* gram, GpuLab::Stream stream) {
    const std::size_t size = columns * columns;
    const std::size_t enoughParts = 4 * GpuLab::gpuInfo().multiprocessors;
    const std::size_t rowsInPart =
        std::max<std::size_t>(8 * columns, 32 * blocksFor(a.rows, 32 * enoughParts));
    const std::size_t wholeParts = a.rows / rowsInPart;
    const std::size_t count = blocksFor(a.rows, rowsInPart);
    const DeviceScratch<T> parts(count * size, stream);

    const auto multiply = [&](std::size_t first, std::size_t batch, std::size_t rows) {
        const auto n = static_cast<int>(columns);
        const auto apart = static_cast<long long>(rowsInPart) * n;
        const T* const from = a.data + first * rowsInPart * columns;
        const T one = 1;
        const T zero = 0;
        if (batch > 0) {
            checkVendor(forType<T>(cublasSgemmStridedBatched, cublasDgemmStridedBatched)(
                            blasHandle(stream), CUBLAS_OP_N, CUBLAS_OP_T, n, n,
                            static_cast<int>(rows), &one, from, n, apart, from, n, apart, &zero,
                            parts.data() + first * size, n, static_cast<long long>(size),
                            static_cast<int>(batch)),
                        "cublasGemmStridedBatched");
        }
    };
    multiply(0, wholeParts, rowsInPart);
    multiply(wholeParts, count - wholeParts, a.rows % rowsInPart);
    addParts<<<blocksFor(size, warpLanes), OneBlock::threads, 0, stream>>>(parts.data(), count,
                                                                           size, gram);
    GpuLab::checkLaunch("addParts");
}

template <class T>
PassOutcome choleskyOnGpu(const CholeskyStep<T>& step, GpuLab::Stream stream) {
    const std::size_t room =
        GpuLab::gpuInfo().sharedBytesPerBlock - staticSharedBytes(choleskyInBlock<T>);
    const std::size_t bytes = step.n * step.n * sizeof(double);
    const DeviceScratch<PassOutcome> outcome(1, stream);
    allowSharedBytes(choleskyInBlock<T>, room);
    choleskyInBlock<<<1, OneBlock::threads, bytes <= room ? bytes : 0, stream>>>(
        step, bytes <= room, outcome.data());
    GpuLab::checkLaunch("choleskyInBlock");
    return GpuLab::toHost(outcome.span(), stream).front();
}

template void addGramOnGpu(RowBlock<const float>, std::size_t, double*, GpuLab::Stream);
template void addGramOnGpu(RowBlock<const double>, std::size_t, double*, GpuLab::Stream);
template PassOutcome choleskyOnGpu(const CholeskyStep<float>&, GpuLab::Stream);
template PassOutcome choleskyOnGpu(const CholeskyStep<double>&, GpuLab::Stream);

} // namespace TensorKernels::detail
