// The update of non_negative.h on the GPU. A block is one warp, and takes one row of A at a time.
// The steps follow one another, but each changes the whole residual, which the lanes share out.
#include "cp/non_negative.h"

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

namespace TensorKernels::detail {
namespace {

// The compiler reads doubles in pairs, and would reach from an odd row into the next.
__host__ __device__ unsigned roomFor(unsigned rank) {
    return (rank + 3) / 4 * 4;
}

// A row of A and of M - A H, in shared memory.
struct SharedRow {
    double* a;
    double* residual;
    const double* h;
    unsigned rank;

    // Returns this lane's share of what the row explains: A . (M + residual).
    template <class T>
    __device__ double load(const Update<T>& update, std::size_t first) const {
        for (unsigned j = laneIndex(); j < rank; j += warpLanes) {
            a[j] = update.factor[first + j] * update.weights[j];
        }
        __syncwarp();
        double explained = 0;
        for (unsigned j = laneIndex(); j < rank; j += warpLanes) {
            const double m = update.mttkrpAt(first + j);
            double rest = m;
            for (unsigned q = 0; q < rank; ++q) {
                rest -= a[q] * h[q * rank + j];
            }
            residual[j] = rest;
            explained += a[j] * (m + rest);
        }
        __syncwarp();
        return explained;
    }

    // Steps each entry once, and gives every lane the gain.
    __device__ double goRound(double floor) const {
        double gain = 0;
        for (unsigned j = 0; j < rank; ++j) {
            const double* const row = h + j * rank;
            const double step = boundedStep(a[j], residual[j], row[j], floor);
            gain += gainOfStep(step, residual[j], row[j]);
            __syncwarp();
            if (laneIndex() == 0) {
                a[j] = fmax(a[j] + step, floor);
            }
            for (unsigned q = laneIndex(); q < rank; q += warpLanes) {
                residual[q] -= step * row[q];
            }
            __syncwarp();
        }
        return gain;
    }
};

template <class T>
__global__ void __launch_bounds__(warpLanes)
    descendRows(Update<T> update, const double* h, double* a, UpdateEffect* effects) {
    const unsigned rank = update.rank;
    const SharedRow row{dynamicShared<double>(), dynamicShared<double>() + roomFor(rank), h, rank};
    double explained = 0;
    double total = 0;
    for (std::size_t i = blockIdx.x; i < update.rows; i += gridDim.x) {
        explained += row.load(update, i * rank);

        const double first = row.goRound(update.floor);
        double gain = first;
        total += first;
        for (unsigned round = 1; round < mostRounds && gain > leastRoundShare * first; ++round) {
            gain = row.goRound(update.floor);
            total += gain;
        }

        for (unsigned j = laneIndex(); j < rank; j += warpLanes) {
            a[i * rank + j] = row.a[j];
        }
    }
    explained = warpSum(explained);
    if (laneIndex() == 0) {
        effects[blockIdx.x] = {explained + total, total};
    }
}

} // namespace

template <class T>
void descendOnGpu(const Update<T>& update, const double* h, double* a, UpdateEffect* effects,
                  unsigned blocks, GpuLab::Stream stream) {
    descendRows<<<blocks, warpLanes, 2 * roomFor(update.rank) * sizeof(double), stream>>>(
        update, h, a, effects);
    GpuLab::checkLaunch("descendRows");
}

template void descendOnGpu(const Update<float>&, const double*, double*, UpdateEffect*, unsigned,
                           GpuLab::Stream);
template void descendOnGpu(const Update<double>&, const double*, double*, UpdateEffect*, unsigned,
                           GpuLab::Stream);

} // namespace TensorKernels::detail
