// The rest of the MTTKRP, from a tensor that is contracted in part: M[i, r] is the sum over the
// fibres f of y[f, i, r] others[f, r]. Each entry of y is used once, so this is a pass over memory.
// Where M is too small to occupy the GPU, the fibres are summed in parts, which the update adds.
#include "cp/update.h"

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

namespace TensorKernels::detail {
namespace {

constexpr unsigned finishWarps = 8;
constexpr unsigned finishBlocksPerMultiprocessor = 4;
constexpr unsigned leastFibresInWarp = 8;
constexpr unsigned mostFinishParts = 64;

// Neighbours in a row, which are loaded as one.
template <class T, unsigned Width>
struct alignas(Width * sizeof(T)) Neighbours {
    T values[Width];
};

// Of `Width` entries of M, adds the terms of every `stride`th fibre from `first` on.
template <unsigned Width, class T>
__device__ void addTerms(const Remainder<T>& remainder, std::size_t entry, unsigned first,
                         unsigned stride, double (&sums)[Width]) {
    const auto [y, view, others, rank] = remainder;
    const auto after = static_cast<unsigned>(view.after);
    const auto fibres = static_cast<unsigned>(view.fibres());
    const std::size_t i = entry / rank;
    const std::size_t r = entry - i * rank;
    // A division for each term would take longer than its load, so the place in y is carried along.
    const std::size_t toNextSlice = (view.size - 1) * after * rank;
    const std::size_t step = std::size_t{stride} * rank + stride / after * toNextSlice;
    const unsigned innerStep = stride % after;
    unsigned inner = first % after;
    std::size_t at = (first + i * after) * rank + first / after * toNextSlice + r;
#pragma unroll 4
    for (unsigned fibre = first; fibre < fibres; fibre += stride) {
        using Loaded = Neighbours<T, Width>;
        const Loaded ofY = *reinterpret_cast<const Loaded*>(y + at);
        const Loaded ofOthers =
            *reinterpret_cast<const Loaded*>(others + std::size_t{fibre} * rank + r);
#pragma unroll
        for (unsigned k = 0; k < Width; ++k) {
            sums[k] += static_cast<double>(ofY.values[k]) * ofOthers.values[k];
        }
        inner += innerStep;
        at += inner >= after ? step + toNextSlice : step;
        inner -= inner >= after ? after : 0;
    }
}

// A block takes `Width` entries of M for each lane, and one part of the fibres. Each of its warps
// takes a share of those fibres.
template <unsigned Width, class T>
__global__ void __launch_bounds__(finishWarps* warpLanes)
    sumFibres(Remainder<T> remainder, T* parts) {
    __shared__ double ofWarps[finishWarps][warpLanes * Width];
    const std::size_t entries = remainder.view.size * remainder.rank;
    const std::size_t first = std::size_t{blockIdx.x} * warpLanes * Width;
    const unsigned part = blockIdx.y;

    double sums[Width]{};
    if (const std::size_t entry = first + laneIndex() * Width; entry < entries) {
        addTerms(remainder, entry, part * finishWarps + warpIndex(), gridDim.y * finishWarps, sums);
    }
    for (unsigned k = 0; k < Width; ++k) {
        ofWarps[warpIndex()][laneIndex() * Width + k] = sums[k];
    }
    __syncthreads();

    if (threadIdx.x < warpLanes * Width && first + threadIdx.x < entries) {
        double sum = 0;
        for (unsigned warp = 0; warp < finishWarps; ++warp) {
            sum += ofWarps[warp][threadIdx.x];
        }
        parts[part * entries + first + threadIdx.x] = static_cast<T>(sum);
    }
}

} // namespace

template <class T>
std::span<const T> finishOnGpu(const Remainder<T>& remainder, GrowingWorkspace<T>& room,
                               GpuLab::Stream stream) {
    constexpr unsigned widest = 16 / sizeof(T);
    const bool isWide = remainder.rank % widest == 0;
    const std::size_t entries = remainder.view.size * remainder.rank;
    const unsigned tiles = blocksFor(entries, warpLanes * (isWide ? widest : 1));
    const unsigned enoughBlocks = finishBlocksPerMultiprocessor * GpuLab::gpuInfo().multiprocessors;
    const unsigned partCount =
        std::clamp(std::min(enoughBlocks / tiles,
                            blocksFor(remainder.view.fibres(), leastFibresInWarp * finishWarps)),
                   1U, mostFinishParts);
    T* const parts = room.get(partCount * entries);
    const auto kernel = isWide ? sumFibres<widest, T> : sumFibres<1, T>;
    kernel<<<dim3(tiles, partCount), finishWarps * warpLanes, 0, stream>>>(remainder, parts);
    GpuLab::checkLaunch("sumFibres");
    return {parts, partCount * entries};
}

template std::span<const float> finishOnGpu(const Remainder<float>&, GrowingWorkspace<float>&,
                                            GpuLab::Stream);
template std::span<const double> finishOnGpu(const Remainder<double>&, GrowingWorkspace<double>&,
                                             GpuLab::Stream);

} // namespace TensorKernels::detail
