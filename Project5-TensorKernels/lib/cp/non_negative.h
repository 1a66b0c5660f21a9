// The update of update.h with no negative entry, by hierarchical alternating least squares (HALS;
// Cichocki and Phan, 2009). A row of A is a problem of its own. Its best entry j, with the others
// fixed, is a step of residual[j] / H[j, j] away, or else at the bound. Going round the entries a
// few times costs little beside the MTTKRP (Gillis and Glineur, 2012).
#pragma once

#include "cp/update.h"

namespace TensorKernels::detail {

/// The bound, as a share of the tensor's norm. At 0, a column that once vanished would never
/// return.
inline constexpr double floorShare = 1e-30;
/// In a column of length 1, an entry below this has only been held up by that.
inline constexpr double leastEntry = 1e-25;

inline constexpr unsigned mostRounds = 20;
/// A round that gains less than this share of the first one's is the last.
inline constexpr double leastRoundShare = 1e-3;

GPULAB_HOST_DEVICE inline double boundedStep(double entry, double residual, double diagonal,
                                             double floor) {
    return diagonal > 0 ? fmax(residual / diagonal, floor - entry) : 0;
}

/// What that step takes from the squared error.
GPULAB_HOST_DEVICE inline double gainOfStep(double step, double residual, double diagonal) {
    return step * (2 * residual - step * diagonal);
}

/// Steps `rows` rows of A. `residual` is M - A H before, and is kept so. Returns the gain.
double descendOnCpu(double* a, double* residual, const double* h, std::size_t rows,
                    std::size_t rank, double floor);

/// The same from the update's factor, into `a`. Each of the `blocks` writes one of the `effects`.
template <class T>
void descendOnGpu(const Update<T>& update, const double* h, double* a, UpdateEffect* effects,
                  unsigned blocks, GpuLab::Stream stream);

} // namespace TensorKernels::detail
