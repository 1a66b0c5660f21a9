// What a well-informed user would write with cuBLAS and cuSOLVER in place of our library. The
// benchmark measures us against these, and the library's own calls use none of them.
//
// Each is at its fastest. Handles and workspaces are ready before the clock starts, the input is
// stored by columns and may be destroyed, the results stay in the vendor's layout, and nothing
// looks for NaN, scales the input or waits for a status. All work is on the default stream.
#pragma once

#include <memory>

#include <tensor_kernels/cp.h>
#include <tensor_kernels/tucker.h>

#include "svd/rungs.h"

namespace TensorKernels::Peers {

using detail::QrJob;
using detail::SvdJob;

/// A peer that is set up for one input. Only run() is timed.
class Plan {
public:
    virtual ~Plan() = default;
    /// Renews what run() destroys.
    virtual void load() {}
    virtual void run() = 0;
    /// Writes the results where they were asked for, in our layout.
    virtual void deliver() = 0;
};

using OwnedPlan = std::unique_ptr<Plan>;

/// cuBLAS's batched Householder QR. It writes R, with diagonal entries of either sign, and no Q.
template <class T>
OwnedPlan batchedGeqrf(const QrJob<T>& job);

/// The same of A with the identity beside it, which the reflections turn into Qt. For
/// rows <= columns.
template <class T>
OwnedPlan batchedGeqrfWithQ(const QrJob<T>& job);

/// How CholeskyQR2 divides by R. A product with the inverse is faster, and loses digits sooner.
enum class Division { Solve, Inverse };

/// For rows >= columns, and a condition number below the root of 1 / epsilon.
template <class T>
OwnedPlan choleskyQr2(const QrJob<T>& job, Division division);

/// gesvdjBatched takes no longer side.
inline constexpr std::size_t mostBatchedJacobiSide = 32;
template <class T>
OwnedPlan batchedGesvdj(const SvdJob<T>& job);

/// CholeskyQR2, and then cuSOLVER's SVD of R, which is a loop unless R suits batchedGesvdj.
template <class T>
OwnedPlan choleskyQr2Svd(const SvdJob<T>& job, Division division);

/// The first is XsyevBatched. Before CUDA 12.6.2 it is syevd, or for a batch the second.
enum class Eigensolver { DivideAndConquer, Jacobi };

/// These two square the condition number.
template <class T>
OwnedPlan gesvda(const SvdJob<T>& job);
template <class T>
OwnedPlan gramSvd(const SvdJob<T>& job, Eigensolver choice);

/// A tensor in GPU memory.
template <class T>
struct GpuTensor {
    const T* values;
    Shape shape;
};

/// The sequentially truncated HOSVD. It does not measure its error.
template <class T>
OwnedPlan gramTucker(const GpuTensor<T>& x, const Shape& ranks, TuckerModel<T>& result);

/// Sweeps of alternating least squares from the first mode on, for 3 or 4 modes. The result's
/// weights are 1, and its columns have any length.
template <class T>
OwnedPlan twoPassCp(const GpuTensor<T>& x, const std::vector<Tensor<T>>& start, unsigned sweeps,
                    CpModel<T>& result);

} // namespace TensorKernels::Peers
