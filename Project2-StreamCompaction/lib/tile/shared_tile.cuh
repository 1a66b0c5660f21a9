// A block's share of the input, held in shared memory. Each warp owns a contiguous part of it, and
// sees that part as rows of one 16-byte vector a lane.
#pragma once

#include <cstddef>
#include <cstdint>

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/packet.cuh>
#include <gpulab/detail/warp.cuh>

#include "job.h"

namespace StreamCompaction::detail {

/// Starts a copy from global to shared memory that occupies no register while it is in flight.
template <class T>
__device__ void startCopy(T* shared, const T* global) {
#if __CUDA_ARCH__ >= 800
    const auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared));
    if constexpr (sizeof(T) == 16) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(global)
                     : "memory");
    } else {
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address), "l"(global),
                     "n"(sizeof(T))
                     : "memory");
    }
#else
    *shared = *global;
#endif
}

__device__ inline void finishCopies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncwarp();
}

/// Asks for bytes that a later block will need, so that its loads hit L2. The look-back waits for
/// the slowest load of all earlier tiles, and this makes slow ones rare.
__device__ inline void prefetchToL2([[maybe_unused]] const void* global,
                                    [[maybe_unused]] unsigned bytes) {
#if __CUDA_ARCH__ >= 900
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(global), "r"(bytes));
#endif
}

inline constexpr unsigned tileThreads = 256;
inline constexpr unsigned tileRows = 8;
inline constexpr unsigned tileBytes = tileThreads * tileRows * 16;
inline constexpr unsigned prefetchTilesAhead = (4U << 20) / tileBytes;

template <class T>
class WarpTile {
public:
    static constexpr unsigned rows = tileRows;
    static constexpr unsigned items = rows * warpLanes * Packet<T>::size;
    static constexpr unsigned blockItems = tileBytes / sizeof(T);

    /// This warp's part of tile blockIdx.x of an array of `size` elements.
    __device__ explicit WarpTile(std::size_t size)
        : data_(dynamicShared<T>() + warpIndex() * items),
          begin_(std::size_t{blockIdx.x} * blockItems + warpIndex() * items),
          valid_(begin_ + items <= size
                     ? items
                     : static_cast<unsigned>(begin_ < size ? size - begin_ : 0)) {}

    /// Reads the part, with zeros past the end of the array.
    __device__ void load(const T* array) const {
        if (valid_ == items && startsPacket(array)) {
            const auto* vectors = reinterpret_cast<const Packet<T>*>(array + begin_) + laneIndex();
#pragma unroll
            for (unsigned r = 0; r < rows; ++r) {
                startCopy(&row(r), vectors + r * warpLanes);
            }
            if (laneIndex() == 0 && blockIdx.x + prefetchTilesAhead + 1 < gridDim.x) {
                prefetchToL2(array + begin_ + prefetchTilesAhead * blockItems, items * sizeof(T));
            }
        } else {
            for (unsigned i = laneIndex(); i < items; i += warpLanes) {
                if (i < valid_) {
                    startCopy(data_ + i, array + begin_ + i);
                } else {
                    data_[i] = T{};
                }
            }
        }
        finishCopies();
    }

    /// Writes rowAt(0), rowAt(1)... over this warp's part of `array`.
    template <class RowAt>
    __device__ void store(T* array, RowAt rowAt) const {
        if (valid_ == items && startsPacket(array)) {
            auto* vectors = reinterpret_cast<Packet<T>*>(array + begin_) + laneIndex();
#pragma unroll
            for (unsigned r = 0; r < rows; ++r) {
                vectors[r * warpLanes] = rowAt(r);
            }
            return;
        }
        for (unsigned r = 0; r < rows; ++r) {
            row(r) = rowAt(r);
        }
        __syncwarp();
        for (unsigned i = laneIndex(); i < valid_; i += warpLanes) {
            array[begin_ + i] = data_[i];
        }
    }

    /// This lane's vector of row r.
    __device__ Packet<T>& row(unsigned r) const {
        return reinterpret_cast<Packet<T>*>(data_)[r * warpLanes + laneIndex()];
    }

    __device__ T& operator[](unsigned i) const { return data_[i]; }

private:
    T* data_;
    std::size_t begin_;
    unsigned valid_;
};

} // namespace StreamCompaction::detail
