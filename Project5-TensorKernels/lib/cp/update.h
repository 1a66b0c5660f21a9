// The update of one factor in alternating least squares, on either processor.
//
// With the other factors fixed, the best one solves A H = M. H is the product of their Gram
// matrices, entry by entry, and M is the unfolded tensor times their Khatri-Rao product. H is
// singular when the rank is more than the tensor needs. So the step is
//
//     A += (M - A H) inv(H + ridge I),
//
// which never worsens the fit, and comes to rest where it would with no ridge.
#pragma once

#include "tensor/modes.h"

namespace TensorKernels::detail {

inline constexpr std::size_t mostCpRank = 1024;

/// Epsilon to the power 3/4. H's diagonal holds ones.
template <class T>
inline constexpr double ridgeOf = std::same_as<T, float> ? 0x1p-17 : 0x1p-39;

/// In squares of the tensor's units.
struct UpdateEffect {
    double explained; ///< |X|^2 - |X - model|^2, with the rounding error of |X|^2.
    double gain;      ///< What the update added to that, free of such an error.
};

template <class T>
struct Update {
    unsigned modes;
    unsigned mode;
    unsigned rows;
    unsigned rank;
    const T* parts; ///< M is the sum of `partCount` matrices.
    unsigned partCount;
    T* factor;       ///< Its columns have length 1, or 0.
    double* weights; ///< A is the factor with these for lengths.
    double* grams;   ///< Of each mode's factor.
    UpdateEffect* effect;
    double floor = 0; ///< If it is above 0, A gets no lower entry: see non_negative.h.

    GPULAB_HOST_DEVICE double mttkrpAt(std::size_t i) const {
        double sum = 0;
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
        for (std::size_t part = 0; part < partCount; ++part) {
            sum += parts[part * rows * rank + i];
        }
        return sum;
    }

    GPULAB_HOST_DEVICE double* gramOf(unsigned which) const { return grams + which * rank * rank; }
};

template <class T>
void updateOnCpu(const Update<T>& update, GrowingWorkspace<double>& room);
template <class T>
void updateOnGpu(const Update<T>& update, GrowingWorkspace<double>& room, GpuLab::Stream stream);

/// M from a tensor that is contracted in part already. Both arrays start on 16 bytes.
template <class T>
struct Remainder {
    const T* y; ///< view.before x view.size x view.after x rank.
    ModeView view;
    const T* others; ///< A row for each fibre, to multiply it by.
    unsigned rank;
};

/// These write M in `room` as a sum of parts, and return them.
template <class T>
std::span<const T> finishOnCpu(const Remainder<T>& remainder, GrowingWorkspace<T>& room);
template <class T>
std::span<const T> finishOnGpu(const Remainder<T>& remainder, GrowingWorkspace<T>& room,
                               GpuLab::Stream stream);

/// H and inv(H + ridge I), and room for a third matrix of their size.
struct NormalEquations {
    double* h;
    double* inverse;
    double* spare;
};

template <class T>
void invertOnGpu(const Update<T>& update, NormalEquations equations, GpuLab::Stream stream);

/// What brings a column with that squared length to length 1, or leaves it 0.
GPULAB_HOST_DEVICE inline double normaliserOf(double squares) {
    return squares > 1e-290 ? 1 / sqrt(squares) : 0;
}

/// From the upper triangle of a Gram matrix, the whole one of the scaled columns. In host memory.
void mirrorScaled(const double* upper, std::span<const double> scales, double* gram);

} // namespace TensorKernels::detail
