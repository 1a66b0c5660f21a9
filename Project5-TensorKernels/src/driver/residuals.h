// How far factors are from what they should be. The norms are Frobenius norms, estimated as
// probes.h says. Each figure is the worst of the batch, and NaN if an entry is not finite.
#pragma once

#include <gpulab/harness/verdict.h>

#include "svd/rungs.h"

namespace TensorKernels::Driver {

struct Residuals {
    double reconstruction = 0; ///< |A - Q R| / |A|, or the same for U S Vt.
    double orthogonality = 0;  ///< |Qt Q - I|, or the larger of those of U and V.
};

/// The job's arrays are in host memory.
template <class T>
Residuals residualsOf(const detail::QrJob<T>& job);
/// With `onlyAlongV`, what a truncation leaves out of A does not count.
template <class T>
Residuals residualsOf(const detail::SvdJob<T>& job, bool onlyAlongV = false);

/// |At A - Rt R| / |At A|, for an R that comes without its Q.
template <class T>
double residualOfTriangle(const detail::QrJob<T>& job);

/// What rounding does to a factorisation of that shape, in a relative figure. LAPACK's tests take
/// epsilon times the longer side, which for a tall matrix would excuse far more.
template <class T>
double roundingUnit(MatrixShape shape) {
    return detail::epsilonOf<T> * (static_cast<double>(std::min(shape.rows, shape.columns)) +
                                   std::sqrt(std::max(shape.rows, shape.columns)));
}

/// Passes up to 30 units, as in LAPACK's tests.
GpuLab::Harness::Verdict judgeResidual(const char* name, double residual, double unit);

/// NaN if either is.
inline double worseOf(double first, double second) {
    return first > second || std::isnan(first) ? first : second;
}

} // namespace TensorKernels::Driver
