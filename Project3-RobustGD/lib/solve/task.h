// What the solvers are given: many models' standardised samples, in double precision.
//
// The solvers are written once, for a team that shares one model's loops: a CPU thread alone
// (cpu.cpp) or a block (gpu.cu). All members of a team take the same branches. It offers:
//   forEach(n, f)     calls f(i) for each i below n; afterwards all members see what it wrote
//   sum(n, f)         the same, and gives every member the sum of the doubles or Sums from f
//   once(f)           one member calls f()
//   select(n, k, f)   the k-th smallest, from 1, of the distinct integers f(i)
#pragma once

#include <robust_gd/fit.h>
#include <robust_gd/options.h>

#include "job.h"

// The solvers call each other from many places. Inlined, they would take minutes to compile.
#ifdef __CUDACC__
#define ROBUST_GD_SOLVER __device__ __noinline__
#define ROBUST_GD_INLINE __device__
#else
#define ROBUST_GD_SOLVER
#define ROBUST_GD_INLINE
#endif

namespace RobustGD::detail {

/// The bits of a sample's byte in Task::flags.
enum Flag : std::uint8_t { Inlier = 1, InSubset = 2 };

/// Method::Auto gives one team this many samples at most. See parts.h.
inline constexpr std::size_t partSamples = 4096;

/// A sample more scales than this from the fit is an outlier.
inline constexpr double cutoff = 2.5;

/// The rounding of a number that a spreadsheet wrote, with room for a few sums.
inline constexpr double fifteenDigits = 0x1p-47;

/// Several sums in one pass.
template <unsigned Count>
struct Sums {
    double of[Count];

    ROBUST_GD_INLINE void operator+=(const Sums& other) {
        for (unsigned k = 0; k < Count; ++k) {
            of[k] += other.of[k];
        }
    }
};

/// What an M-estimate's scale and its covariance follow from. mm.h says what is summed.
struct Moments {
    Sums<2> spread;
    Sums<4> precision;
};

struct Outcome {
    Status status = Status::Ok;
    unsigned culprit = 0;
    double scale = 0;
    bool converged = false;
    /// For Method::Auto: whether the scale is that of a clear majority, and not of the D step; and
    /// the size of residual at which a sample's weight ends.
    bool isOfMajority = false;
    double reach = 0;
    /// For Method::Auto and Method::Ols. The weights' covariance is noise^2 (R^T R)^-1, and R^2
    /// sets the squares that the fit explains against the unexplained.
    double noise = 0;
    double unexplained = 0;
};

/// Up to partSamples consecutive samples of a model that has more.
struct Part {
    std::uint64_t model;
    std::uint64_t first; ///< Within the model.
};

/// Every pointer is into the memory of the solver's processor.
struct Task {
    /// y and then each predictor, `sampleCount` values each. A model's samples are in random order.
    const double* columns = nullptr;
    /// The square root of each sample's prior weight, which multiplies its whole row; or null.
    const double* roots = nullptr;
    std::size_t sampleCount = 0;
    /// As in a Job. A model has more samples than weights, or none, and is then left alone.
    const std::uint64_t* offsets = nullptr;
    /// For each model and column, the largest difference that may be nothing but rounding.
    const double* resolutions = nullptr;
    std::size_t modelCount = 0;
    unsigned weightCount = 0;
    bool isPolynomial = false;
    bool hasConstant = true; ///< Without one, weight 0 is that of the first predictor.

    Method method = Method::Auto;
    double epsilon = 0;
    double huberDelta = 0;
    std::uint64_t seed = 0;

    double* weights = nullptr; ///< Where training ended, if there was any; and then the result.
    std::uint8_t* flags = nullptr;
    float* robustness = nullptr; ///< Each sample's say in the fit, from 0 to 1.
    /// Each model's last Workspace::triangle, for Method::Auto and Method::Ols.
    double* triangles = nullptr;
    Outcome* outcomes = nullptr;

    /// Model m has the parts from partOffsets[m] up to partOffsets[m + 1]: usually none.
    const std::uint64_t* partOffsets = nullptr;
    const Part* parts = nullptr;
    std::size_t partCount = 0;
    double* partTriangles = nullptr; ///< Room for a triangle for each part.
    Moments* partMoments = nullptr;

    GPULAB_HOST_DEVICE std::size_t triangleSize() const { return weightCount * (weightCount + 1); }
};

void solveOnCpu(const Task& task);
/// Queues one launch for all the models, and more if some have parts.
void solveOnGpu(const Task& task);

} // namespace RobustGD::detail
