// Eigenvectors by inverse iteration. Solving (T - shift I) z = x magnifies the part of x along each
// eigenvector by 1 / (its eigenvalue - shift). With a shift that is right to rounding, two solves
// leave nothing but the wanted vector, however flat the spectrum. A warp takes each vector.
#include "eigen/tridiagonal.h"

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

#include "core/passes.h"

namespace TensorKernels::detail {
namespace {

constexpr unsigned solvesInRound = 2;

// (T - shift I) z = x, in shared memory. Givens rotations make it R z = y, where R has three
// diagonals. z and y take the place of x.
class ShiftedSystem {
public:
    static std::size_t bytesFor(std::size_t n) { return 4 * n * sizeof(double); }

    __device__ explicit ShiftedSystem(unsigned n)
        : n_(n), x_(dynamicShared<double>()), reciprocals_(x_ + n), first_(reciprocals_ + n),
          second_(first_ + n) {}

    __device__ double& operator[](unsigned i) const { return x_[i]; }

    // No pivot is let below `leastPivot`.
    __device__ void solve(const Tridiagonal& form, double shift, double leastPivot) const {
        for (unsigned i = laneIndex(); i < n_; i += warpLanes) {
            first_[i] = form.diagonal[i] - shift;
            second_[i] = form.beside[i];
        }
        __syncwarp();
        if (laneIndex() == 0) {
            rotateToTriangular(leastPivot);
            substituteBack();
        }
        __syncwarp();
    }

    // A vector that has overflowed becomes a constant one, which its residual will show.
    __device__ void normalise() const {
        double squares = 0;
        for (unsigned i = laneIndex(); i < n_; i += warpLanes) {
            squares += x_[i] * x_[i];
        }
        squares = warpSum(squares);
        const bool isInRange = squares > 0 && isfinite(squares);
        const double scale = rsqrt(isInRange ? squares : n_);
        for (unsigned i = laneIndex(); i < n_; i += warpLanes) {
            x_[i] = isInRange ? x_[i] * scale : scale;
        }
    }

private:
    // Rotation i mixes what is left of row i with row i + 1, and so clears the entry below a pivot.
    __device__ void rotateToTriangular(double leastPivot) const {
        const auto raised = [=](double pivot) {
            return fabs(pivot) < leastPivot ? copysign(leastPivot, pivot) : pivot;
        };
        double pivot = raised(first_[0]);
        double right = second_[0];
        double below = second_[0];
        double y = x_[0];
        for (unsigned i = 0; i + 1 < n_; ++i) {
            const double nextDiagonal = first_[i + 1];
            const double nextRight = second_[i + 1];
            const double nextX = x_[i + 1];
            const double reciprocal = rsqrt(pivot * pivot + below * below);
            const double cosine = pivot * reciprocal;
            const double sine = below * reciprocal;
            reciprocals_[i] = reciprocal;
            first_[i] = cosine * right + sine * nextDiagonal;
            second_[i] = sine * nextRight;
            x_[i] = cosine * y + sine * nextX;
            pivot = raised(cosine * nextDiagonal - sine * right);
            right = cosine * nextRight;
            below = nextRight;
            y = cosine * nextX - sine * y;
        }
        reciprocals_[n_ - 1] = 1 / pivot;
        x_[n_ - 1] = y;
    }

    __device__ void substituteBack() const {
        double next = 0;
        double afterNext = 0;
#pragma unroll 4
        for (unsigned i = n_; i-- > 0;) {
            const double z = (x_[i] - second_[i] * afterNext - first_[i] * next) * reciprocals_[i];
            x_[i] = z;
            afterNext = next;
            next = z;
        }
    }

    unsigned n_;
    double* x_;
    double* reciprocals_; // Of R's diagonal.
    double* first_;       // T's diagonal less the shift, and then R's first diagonal above its own.
    double* second_;      // What is beside T's diagonal, and then R's second.
};

__global__ void __launch_bounds__(warpLanes)
    solveShifted(Tridiagonal form, Eigenpairs pairs, double offset, double* improved) {
    const ShiftedSystem system(form.size);
    const unsigned column = blockIdx.x;
    for (unsigned i = laneIndex(); i < form.size; i += warpLanes) {
        system[i] = pairs.vectors != nullptr ? pairs.vectors[i * pairs.count + column]
                                             : randomEntry<double>(0, column, i);
    }
    // Eigenvalues that are equal but for rounding must be magnified about equally, or all their
    // vectors would become the same one. So the shift keeps a little away from them.
    const double shift = pairs.values[column] + offset;
    for (unsigned solve = 0; solve < solvesInRound; ++solve) {
        system.solve(form, shift, offset / 16);
        system.normalise();
    }
    for (unsigned i = laneIndex(); i < form.size; i += warpLanes) {
        improved[i * pairs.count + column] = system[i];
    }
}

__global__ void __launch_bounds__(warpLanes)
    residualsByWarp(Tridiagonal form, Eigenpairs pairs, double* residuals) {
    const unsigned column = blockIdx.x;
    const auto z = [&](unsigned i) { return pairs.vectors[i * pairs.count + column]; };
    double squares = 0;
#pragma unroll 4
    for (unsigned i = laneIndex(); i < form.size; i += warpLanes) {
        const double entry = (i > 0 ? form.beside[i - 1] * z(i - 1) : 0) +
                             (form.diagonal[i] - pairs.values[column]) * z(i) +
                             (i + 1 < form.size ? form.beside[i] * z(i + 1) : 0);
        squares += entry * entry;
    }
    squares = warpSum(squares);
    if (laneIndex() == 0) {
        residuals[column] = sqrt(squares);
    }
}

} // namespace

void iterateInversely(const Tridiagonal& form, const Eigenpairs& pairs, double offset,
                      double* improved, GpuLab::Stream stream) {
    allowSharedBytes(solveShifted, GpuLab::gpuInfo().sharedBytesPerBlock);
    solveShifted<<<pairs.count, warpLanes, ShiftedSystem::bytesFor(form.size), stream>>>(
        form, pairs, offset, improved);
    GpuLab::checkLaunch("solveShifted");
}

void measureResiduals(const Tridiagonal& form, const Eigenpairs& pairs, double* residuals,
                      GpuLab::Stream stream) {
    residualsByWarp<<<pairs.count, warpLanes, 0, stream>>>(form, pairs, residuals);
    GpuLab::checkLaunch("residualsByWarp");
}

} // namespace TensorKernels::detail
