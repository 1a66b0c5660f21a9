#include "tensor/modes.h"

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

#include "core/products.h"
#include "matmul/rungs.h"

namespace TensorKernels::detail {
namespace {

constexpr unsigned gatherThreads = 256;
constexpr unsigned gatherWarps = gatherThreads / warpLanes;
constexpr unsigned gatherSide = warpLanes;

// A block moves 32 entries of 32 fibres through shared memory. A warp reads across the fibres, and
// writes along one.
template <class T, class To>
__global__ void gatherPatches(Fibres<T> fibres, To* to, unsigned patchesAlong) {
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

template <class T, class To>
void gatherAs(const Fibres<T>& fibres, To* to, GpuLab::Stream stream) {
    const unsigned along = blocksFor(fibres.view.size, gatherSide);
    gatherPatches<<<blocksFor(fibres.count, gatherSide) * along, gatherThreads, 0, stream>>>(
        fibres, to, along);
    GpuLab::checkLaunch("gatherPatches");
}

// A thread for each entry of the upper triangle. The others become 0.
template <class T>
__global__ void addGramParts(const T* parts, unsigned count, std::size_t n, double* gram) {
    const std::size_t entry = globalThread();
    if (entry >= n * n) {
        return;
    }
    double sum = 0;
    if (entry / n <= entry % n) {
#pragma unroll 16
        for (unsigned part = 0; part < count; ++part) {
            sum += parts[part * n * n + entry];
        }
    }
    gram[entry] = sum;
}

// The upper triangles of the Gram matrices of `count` runs of `length` columns.
template <class T>
void multiplyRunsOfColumns(const T* x, ModeView view, std::size_t length, std::size_t count,
                           T* parts, GpuLab::Stream stream) {
    const std::size_t n = view.size;
    const Matrices<const T> runs{x, view.after, length};
    const Chunks strips = stripsOf({length, n, count});
    for (std::size_t strip = 0; strip < strips.count(); ++strip) {
        const std::size_t left = strips.begin(strip);
        const std::size_t end = strips.end(strip);
        multiplyEach<T>({.a = runs,
                         .b = runs.from(left, 0),
                         .c = packed(parts, n, n).from(0, left),
                         .shape = {end, end - left, length, false, true},
                         .count = count},
                        {true, stream});
    }
}

} // namespace

template <class T>
void GpuModes<T>::multiplyFibres(const ModeProduct<T>& product, GpuLab::Stream stream) {
    if constexpr (std::same_as<T, float>) {
        if (suitsThinProduct(product)) {
            multiplyByThinMatrix(product, stream);
            return;
        }
    }
    const auto [x, view, matrix, rank, out, movesLast] = product;
    if (view.after == 1) {
        cublasMatmul<T>({x, matrix, out, {view.before, rank, view.size}, {true, stream}});
        return;
    }
    // One product for each slice, of the slice and the matrix in either order.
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
    multiplyEachByCublas<T>({{a.data, a.width, a.apart},
                             {b.data, b.width, b.apart},
                             packed(out, a.width, b.width),
                             {a.width, b.width, view.size, true},
                             view.before},
                            stream);
}

template <class T>
void GpuModes<T>::gatherFibres(const Fibres<T>& fibres, T* to, GpuLab::Stream stream) {
    gatherAs(fibres, to, stream);
}

template <class T>
void GpuModes<T>::gatherAsDoubles(const Fibres<T>& fibres, double* to, GpuLab::Stream stream) {
    gatherAs(fibres, to, stream);
}

// As one product, a small Gram matrix would be the work of a few blocks. So the columns are cut
// into runs, whose Gram matrices take an eighth of the tensor's memory at most, and are added in
// doubles.
template <class T>
void GpuModes<T>::gramOfColumns(const T* x, ModeView view, double* gram, GpuLab::Stream stream) {
    const std::size_t area = view.size * view.size;
    const auto runs = static_cast<unsigned>(std::clamp<std::size_t>(
        view.after / (8 * view.size), 1, 4 * GpuLab::gpuInfo().multiprocessors));
    // cuBLAS is quicker where each run starts on 16 bytes.
    const std::size_t length = runs == 1 ? view.after : view.after / runs / 4 * 4;
    const std::size_t rest = view.after - runs * length;
    const unsigned count = runs + (rest > 0 ? 1 : 0);
    const DeviceScratch<T> parts(count * area, stream);
    multiplyRunsOfColumns(x, view, length, runs, parts.data(), stream);
    if (rest > 0) {
        multiplyRunsOfColumns(x + runs * length, view, rest, 1, parts.data() + runs * area, stream);
    }
    addGramParts<<<blocksFor(area, gatherThreads), gatherThreads, 0, stream>>>(parts.data(), count,
                                                                               view.size, gram);
    GpuLab::checkLaunch("addGramParts");
}

template struct GpuModes<float>;
template struct GpuModes<double>;

} // namespace TensorKernels::detail
