// The operations along one mode of a tensor, on either processor. None needs the tensor unfolded.
#pragma once

#include <tensor_kernels/tensor.h>

#include "core/call.h"

namespace TensorKernels::detail {

inline constexpr std::size_t mostModes = 8;
inline constexpr std::size_t mostTrainModes = 32;

/// On a tensor with no more entries, threads gain little, and lose much if the cores are shared.
inline constexpr std::size_t mostForOneThread = std::size_t{1} << 17;

/// A tensor seen as before x size x after. A fibre is the `size` entries that differ in the middle
/// index alone, and fibres are numbered in C order of the other two.
struct ModeView {
    std::size_t before;
    std::size_t size;
    std::size_t after;

    GPULAB_HOST_DEVICE std::size_t fibres() const { return before * after; }
    GPULAB_HOST_DEVICE std::size_t entries() const { return fibres() * size; }
    GPULAB_HOST_DEVICE std::size_t startOf(std::size_t fibre) const {
        return fibre / after * size * after + fibre % after;
    }
};

/// The modes from `first` to before `last`, taken as one.
ModeView viewAlong(const Shape& shape, std::size_t first, std::size_t last);
inline ModeView viewAlong(const Shape& shape, std::size_t mode) {
    return viewAlong(shape, mode, mode + 1);
}

/// Each fibre times a matrix of size x rank.
template <class T>
struct ModeProduct {
    const T* x;
    ModeView view;
    const T* matrix;
    std::size_t rank;
    T* out;
    bool movesLast = false; ///< `out` is before x after x rank, and not before x rank x after.
};

template <class T>
void multiplyFibres(const ModeProduct<T>& product, Place place);

/// Some consecutive fibres.
template <class T>
struct Fibres {
    const T* x;
    ModeView view;
    std::size_t first;
    std::size_t count;
};

/// Copies them to the rows of a matrix.
template <class T>
void gatherFibres(const Fibres<T>& fibres, T* to, Place place);

/// The same, if the tensor does not hold them so already. Returns the matrix.
template <class T>
const T* fibresAsRows(const Fibres<T>& fibres, GrowingWorkspace<T>& room, Place place) {
    if (fibres.view.after == 1) {
        return fibres.x + fibres.first * fibres.view.size;
    }
    T* const rows = room.get(fibres.count * fibres.view.size);
    gatherFibres(fibres, rows, place);
    return rows;
}

/// The sum of each fibre's outer product with itself, which is size x size. Only its upper triangle
/// is right.
template <class T>
void gramOfFibres(const T* x, ModeView view, double* gram, Place place);

/// The same on the GPU, with each product and sum in doubles.
void gramInDoubles(const float* x, ModeView view, double* gram, GpuLab::Stream stream);

/// The halves of these that are in modes.cu.
template <class T>
struct GpuModes {
    static void multiplyFibres(const ModeProduct<T>& product, GpuLab::Stream stream);
    static void gatherFibres(const Fibres<T>& fibres, T* to, GpuLab::Stream stream);
    /// gramOfFibres() where the fibres are the columns of one matrix.
    static void gramOfColumns(const T* x, ModeView view, double* gram, GpuLab::Stream stream);
    static void gatherAsDoubles(const Fibres<T>& fibres, double* to, GpuLab::Stream stream);
};

/// multiplyFibres() on the GPU for a matrix with few columns, and whether it beats cuBLAS there.
void multiplyByThinMatrix(const ModeProduct<float>& product, GpuLab::Stream stream);
bool suitsThinProduct(const ModeProduct<float>& product);

} // namespace TensorKernels::detail
