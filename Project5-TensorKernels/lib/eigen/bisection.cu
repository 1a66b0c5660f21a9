// Eigenvalues by bisection. The determinants of the leading blocks of T - x I form a Sturm
// sequence: it changes sign once for each eigenvalue below x. A warp takes one eigenvalue, and its
// lanes count at 32 points at once, so each round cuts the interval into 33.
#include "eigen/tridiagonal.h"

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

namespace TensorKernels::detail {
namespace {

constexpr unsigned bisectingWarps = 4;
constexpr unsigned bisectionRounds = 12; // 33^12 is over 2^60.

// With no entry above 1, this many steps cannot take a determinant out of range.
constexpr unsigned stepsBetweenScalings = 8;
// An exact 0 beside the diagonal could make all later determinants 0.
constexpr double leastCoupling = 1e-36;

struct alignas(16) SturmStep {
    double diagonal;
    double coupling; // The square of the entry that joins this row to the one before.
};

// A power of two above every eigenvalue's magnitude, by Gershgorin's theorem.
__device__ double spectralBound(const Tridiagonal& form) {
    double most = 1;
    for (unsigned i = laneIndex(); i < form.size; i += warpLanes) {
        const double before = i > 0 ? form.beside[i - 1] : 0;
        most = fmax(most, fabs(before) + fabs(form.diagonal[i]) + fabs(form.beside[i]));
    }
    return ldexp(2.0, warpMax(ilogb(most)));
}

// About the reciprocal of the larger magnitude, as a power of two, from the exponents' bits.
__device__ double scaleToOne(double first, double second) {
    constexpr int exponentBits = 0x7FF00000;
    constexpr int bitsOfOne = 0x3FF00000;
    const int larger =
        max(__double2hiint(first) & exponentBits, __double2hiint(second) & exponentBits);
    return __hiloint2double(2 * bitsOfOne - larger, 0);
}

__device__ unsigned eigenvaluesBelow(double x, const SturmStep* steps, unsigned count) {
    double before = 0;
    double determinant = 1;
    unsigned changes = 0;
    for (unsigned first = 0; first < count; first += stepsBetweenScalings) {
#pragma unroll
        for (unsigned k = 0; k < stepsBetweenScalings; ++k) {
            const SturmStep step = steps[first + k];
            const double next = fma(step.diagonal - x, determinant, -step.coupling * before);
            changes += (__double2hiint(next) ^ __double2hiint(determinant)) < 0 ? 1 : 0;
            before = determinant;
            determinant = next;
        }
        const double scale = scaleToOne(before, determinant);
        before *= scale;
        determinant *= scale;
    }
    return changes;
}

// T is scaled so that its eigenvalues are within (-1, 1), and padded with eigenvalues of 2.
__global__ void __launch_bounds__(bisectingWarps* warpLanes)
    bisectByWarp(Tridiagonal form, unsigned paddedSize, double* values) {
    SturmStep* const steps = dynamicShared<SturmStep>();
    const double bound = spectralBound(form);
    for (unsigned i = threadIdx.x; i < paddedSize; i += blockDim.x) {
        const double before = i > 0 && i < form.size ? form.beside[i - 1] / bound : 0;
        steps[i] = {i < form.size ? form.diagonal[i] / bound : 2,
                    fmax(before * before, leastCoupling)};
    }
    __syncthreads();

    const unsigned fromLowest = blockIdx.x * bisectingWarps + warpIndex();
    if (fromLowest >= form.size) {
        return;
    }
    double low = -1;
    double width = 2;
    for (unsigned round = 0; round < bisectionRounds; ++round) {
        width /= warpLanes + 1;
        const double x = low + (laneIndex() + 1) * width;
        const bool isAbove = eigenvaluesBelow(x, steps, paddedSize) <= fromLowest;
        low += __popc(__ballot_sync(allLanes, isAbove)) * width;
    }
    if (laneIndex() == 0) {
        values[form.size - 1 - fromLowest] = (low + width / 2) * bound;
    }
}

} // namespace

void bisectEigenvalues(const Tridiagonal& form, double* values, GpuLab::Stream stream) {
    const unsigned paddedSize = blocksFor(form.size, stepsBetweenScalings) * stepsBetweenScalings;
    bisectByWarp<<<blocksFor(form.size, bisectingWarps), bisectingWarps * warpLanes,
                   paddedSize * sizeof(SturmStep), stream>>>(form, paddedSize, values);
    GpuLab::checkLaunch("bisectByWarp");
}

} // namespace TensorKernels::detail
