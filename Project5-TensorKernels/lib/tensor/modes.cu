#include "tensor/modes.h"

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

#include "core/vendor.cuh"
#include "matmul/rungs.h"

namespace TensorKernels::detail {
namespace {

constexpr unsigned gatherThreads = 256;
constexpr unsigned gatherWarps = gatherThreads / warpLanes;
constexpr unsigned gatherSide = warpLanes;

// A block moves 32 entries of 32 fibres through shared memory. A warp reads across the fibres, and
// writes along one.
template <class T>
__global__ void gatherPatches(Fibres<T> fibres, T* to, unsigned patchesAlong) {
    __shared__ T patch[gatherSide][gatherSide + 1];
    const ModeView view = fibres.view;
    const std::size_t first = std::size_t{blockIdx.x / patchesAlong} * gatherSide;
    const std::size_t top = std::size_t{blockIdx.x % patchesAlong} * gatherSide;
    const unsigned lane = laneIndex();
    const std::size_t start = view.startOf(fibres.first + first + lane);
#pragma unroll
    for (unsigned step = 0; step < gatherSide; step += gatherWarps) {
        const unsigned i = step + warpIndex();
        if (top + i < view.size && first + lane < fibres.count) {
            patch[i][lane] = fibres.x[start + (top + i) * view.after];
        }
    }
    __syncthreads();
#pragma unroll
    for (unsigned step = 0; step < gatherSide; step += gatherWarps) {
        const unsigned i = step + warpIndex();
        if (first + i < fibres.count && top + lane < view.size) {
            to[(first + i) * view.size + top + lane] = patch[lane][i];
        }
    }
}

} // namespace

template <class T>
void GpuModes<T>::multiplyFibres(const ModeProduct<T>& product, GpuLab::Stream stream) {
    const auto [x, view, matrix, rank, out, movesLast] = product;
    if (view.after == 1) {
        cublasMatmul<T>({x, matrix, out, {view.before, rank, view.size}, {true, stream}});
        return;
    }
    // One product for each slice, of the slice and the matrix in either order. cuBLAS stores by
    // columns, and so is given the second of them first.
    struct Operand {
        const T* data;
        std::size_t width;
        std::size_t apart;
    };
    const Operand slices{x, view.after, view.size * view.after};
    const Operand shared{matrix, rank, 0};
    const Operand& a = movesLast ? slices : shared;
    const Operand& b = movesLast ? shared : slices;
    if (view.before == 1) {
        cublasMatmul<T>({a.data, b.data, out, {a.width, b.width, view.size, true}, {true, stream}});
        return;
    }
    const auto m = static_cast<int>(a.width);
    const auto n = static_cast<int>(b.width);
    const T one = 1;
    const T zero = 0;
    checkVendor(forType<T>(cublasSgemmStridedBatched, cublasDgemmStridedBatched)(
                    blasHandle(stream), CUBLAS_OP_N, CUBLAS_OP_T, n, m, static_cast<int>(view.size),
                    &one, b.data, n, static_cast<long long>(b.apart), a.data, m,
                    static_cast<long long>(a.apart), &zero, out, n, static_cast<long long>(m) * n,
                    static_cast<int>(view.before)),
                "cublasGemmStridedBatched");
}

template <class T>
void GpuModes<T>::gatherFibres(const Fibres<T>& fibres, T* to, GpuLab::Stream stream) {
    const unsigned along = blocksFor(fibres.view.size, gatherSide);
    gatherPatches<<<blocksFor(fibres.count, gatherSide) * along, gatherThreads, 0, stream>>>(
        fibres, to, along);
    GpuLab::checkLaunch("gatherPatches");
}

template struct GpuModes<float>;
template struct GpuModes<double>;

} // namespace TensorKernels::detail
