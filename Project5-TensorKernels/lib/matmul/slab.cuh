// Carrying one operand of a product into shared memory, a slab at a time.
#pragma once

#include <cstddef>
#include <cstdint>

namespace TensorKernels::detail {

/// The values that a thread can move in one instruction.
template <class T>
inline constexpr int packetSize = 16 / sizeof(T);

/// Both addresses are multiples of 16.
template <class T>
__device__ void copyPacket(const T* from, T* to) {
    *reinterpret_cast<uint4*>(to) = *reinterpret_cast<const uint4*>(from);
}

/// Whether every row of a matrix starts on a packet.
template <class T>
__device__ bool hasAlignedRows(const T* matrix, std::size_t pitch) {
    return (reinterpret_cast<std::uintptr_t>(matrix) | pitch * sizeof(T)) % 16 == 0;
}

/// `Extent` rows of A, or columns of B, by `Depth` terms of the sum. The padding spreads a column
/// over the banks.
template <class T, int Extent, int Depth>
struct alignas(16) Slab {
    T at[Depth][Extent + packetSize<T>];
};

/// A thread's share of each slab in turn. It waits in registers between fetch() and store(), so
/// the arithmetic in between hides the time that it takes to arrive. With `RunsDeep`, neighbours in
/// memory are neighbouring terms of the sum, and the slab is transposed on its way.
template <class T, int Extent, int Depth, int Threads, bool RunsDeep>
class SlabLoader {
    static constexpr int width = packetSize<T>;
    static constexpr int packetsInRow = (RunsDeep ? Depth : Extent) / width;
    static constexpr int rowsAtOnce = Threads / packetsInRow;
    static constexpr int packets = Extent * Depth / width / Threads;

public:
    /// The block's slabs start at `first` of the operand's `size` rows or columns.
    __device__ SlabLoader(const T* operand, std::size_t pitch, int first, int size)
        : next_(operand + (RunsDeep ? first * pitch : first) + row() * pitch + column()),
          pitch_(pitch), extentLeft_(size - first),
          isWhole_(extentLeft_ >= Extent && hasAlignedRows(operand, pitch)) {}

    /// What lies past the operand's edges counts as zeros.
    __device__ void fetch(int depthLeft) {
        if (isWhole_ && depthLeft >= Depth) {
#pragma unroll
            for (int i = 0; i < packets; ++i) {
                copyPacket(next_ + i * rowsAtOnce * pitch_, held_[i]);
            }
        } else {
            const int rows = (RunsDeep ? extentLeft_ : depthLeft) - row();
            const int columns = (RunsDeep ? depthLeft : extentLeft_) - column();
#pragma unroll
            for (int i = 0; i < packets; ++i) {
#pragma unroll
                for (int j = 0; j < width; ++j) {
                    held_[i][j] = i * rowsAtOnce < rows && j < columns
                                      ? next_[i * rowsAtOnce * pitch_ + j]
                                      : 0;
                }
            }
        }
        next_ += RunsDeep ? Depth : Depth * pitch_;
    }

    __device__ void store(Slab<T, Extent, Depth>& slab) const {
#pragma unroll
        for (int i = 0; i < packets; ++i) {
            if constexpr (RunsDeep) {
#pragma unroll
                for (int j = 0; j < width; ++j) {
                    slab.at[column() + j][row() + i * rowsAtOnce] = held_[i][j];
                }
            } else {
                copyPacket(held_[i], &slab.at[row() + i * rowsAtOnce][column()]);
            }
        }
    }

private:
    // Of this thread's first packet, as the slab lies in global memory.
    __device__ static int row() { return threadIdx.x / packetsInRow; }
    __device__ static int column() { return threadIdx.x % packetsInRow * width; }

    const T* next_;
    std::size_t pitch_;
    int extentLeft_;
    bool isWhole_;
    alignas(16) T held_[packets][width];
};

} // namespace TensorKernels::detail
