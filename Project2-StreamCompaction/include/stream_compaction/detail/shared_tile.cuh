// A block's share of the input, held in shared memory. Each warp owns a contiguous part of it, and
// sees that part as rows of one vector a lane: 16 bytes of numbers, or one larger element.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/packet.cuh>
#include <gpulab/detail/warp.cuh>
#include <stream_compaction/detail/calls.h>
#include <stream_compaction/detail/item.cuh>

namespace StreamCompaction::detail {

/// Starts a copy from global to shared memory that occupies no register while it is in flight.
template <class T>
__device__ void startCopy(T* shared, const T* global) {
#if __CUDA_ARCH__ >= 800
    [[maybe_unused]] const auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared));
    if constexpr (sizeof(T) == 16) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(global)
                     : "memory");
    } else if constexpr (sizeof(T) < 4) {
        *shared = *global;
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
inline constexpr unsigned tileWarps = tileThreads / warpLanes;
inline constexpr unsigned maxTileRows = 8;
inline constexpr unsigned usualPartBytes = 4096;
inline constexpr unsigned mostPartBytes = 5632; // A block has 48 KB without asking for more.
inline constexpr unsigned prefetchBytesAhead = 4U << 20;

template <class T>
class WarpTile {
    using Word = WordOf<T>;
    static constexpr unsigned itemBytes = sizeof(T);
    static constexpr bool isSmall = std::has_single_bit(itemBytes) && itemBytes <= 16;

public:
    static constexpr unsigned laneItems = isSmall ? std::min(4U, 16 / itemBytes) : 1;
    static constexpr unsigned vectorBytes = laneItems * itemBytes;
    /// Those that have a vector. Very large elements leave some without.
    static constexpr unsigned lanes =
        std::clamp(usualPartBytes / itemBytes, 1U, unsigned{warpLanes});
    static constexpr unsigned rows =
        std::clamp((isSmall ? usualPartBytes : mostPartBytes) / warpLanes / vectorBytes, 1U,
                   unsigned{maxTileRows});
    static constexpr unsigned items = rows * lanes * laneItems;
    static constexpr unsigned blockItems = tileWarps * items;
    static constexpr unsigned blockBytes = blockItems * itemBytes;

    struct alignas(isSmall ? vectorBytes : sizeof(Word)) Vector {
        Item<T> item[laneItems];
    };

    /// This warp's part of tile blockIdx.x of an array of `size` elements.
    __device__ explicit WarpTile(std::size_t size)
        : data_(dynamicShared<Item<T>>() + warpIndex() * items),
          begin_(std::size_t{blockIdx.x} * blockItems + warpIndex() * items),
          valid_(begin_ + items <= size
                     ? items
                     : static_cast<unsigned>(begin_ < size ? size - begin_ : 0)) {}

    __device__ std::size_t begin() const { return begin_; }
    __device__ unsigned size() const { return valid_; }
    __device__ bool isFull() const { return lanes == warpLanes && valid_ == items; }

    /// Within the part, of element k of this lane's vector of row r.
    __device__ static unsigned indexOf(unsigned r, unsigned k) {
        return (r * warpLanes + laneIndex()) * laneItems + k;
    }
    __device__ bool has(unsigned r, unsigned k) const { return indexOf(r, k) < valid_; }

    /// This lane's vector of row r. A lane that has none gets another's.
    __device__ Vector& row(unsigned r) const {
        return reinterpret_cast<Vector*>(data_)[r * warpLanes + laneIndex() % lanes];
    }

    __device__ Item<T>& operator[](unsigned i) const { return data_[i]; }

    /// Reads the part, with zeros past the end of the array.
    __device__ void load(const T* array) const {
        if (isWholePackets(array)) {
            constexpr unsigned packets = items * itemBytes / 16;
            constexpr unsigned tilesAhead = prefetchBytesAhead / blockBytes;
            const auto* from = reinterpret_cast<const Packet<Word>*>(array + begin_) + laneIndex();
            auto* to = reinterpret_cast<Packet<Word>*>(data_) + laneIndex();
#pragma unroll
            for (unsigned i = 0; i < packets; i += warpLanes) {
                if (i + warpLanes <= packets || i + laneIndex() < packets) {
                    startCopy(to + i, from + i);
                }
            }
            if (laneIndex() == 0 && blockIdx.x + tilesAhead + 1 < gridDim.x) {
                prefetchToL2(array + begin_ + tilesAhead * blockItems, items * itemBytes);
            }
        } else {
            auto* to = reinterpret_cast<Word*>(data_);
            for (unsigned i = laneIndex(); i < items * Item<T>::words; i += warpLanes) {
                if (i < valid_ * Item<T>::words) {
                    startCopy(to + i, reinterpret_cast<const Word*>(array + begin_) + i);
                } else {
                    to[i] = 0;
                }
            }
        }
        finishCopies();
    }

    /// The same from a narrower type.
    template <class In>
    __device__ void load(const In* array) const {
#pragma unroll 8
        for (unsigned i = laneIndex(); i < items; i += warpLanes) {
            data_[i] = i < valid_ ? Item<T>::of(static_cast<T>(array[begin_ + i])) : Item<T>{};
        }
        __syncwarp();
    }

    /// Writes rowAt(0), rowAt(1)... over this warp's part of `array`.
    template <class RowAt>
    __device__ void store(T* array, RowAt rowAt) const {
        if constexpr (isSmall) {
            if (isWholePackets(array)) {
                auto* vectors = reinterpret_cast<Vector*>(array + begin_) + laneIndex();
#pragma unroll
                for (unsigned r = 0; r < rows; ++r) {
                    vectors[r * warpLanes] = rowAt(r);
                }
                return;
            }
        }
#pragma unroll 1
        for (unsigned r = 0; r < rows; ++r) {
            const Vector vector = rowAt(r);
            if constexpr (lanes < warpLanes) {
                __syncwarp(); // Another lane has read this vector too.
            }
            if (laneIndex() < lanes) {
                row(r) = vector;
            }
        }
        __syncwarp();
        storeRun(0, valid_, array + begin_);
    }

    /// Copies `count` of the part's elements, from `first` on. It starts at the 128-byte boundary
    /// below `out`, so that each store of the warp fills a cache line.
    __device__ void storeRun(unsigned first, unsigned count, T* out) const {
        const auto* from = reinterpret_cast<const Word*>(data_ + first);
        const auto words = static_cast<int>(count * Item<T>::words);
        const auto skew =
            static_cast<int>(reinterpret_cast<std::uintptr_t>(out) % 128 / sizeof(Word));
#pragma unroll 4
        for (int i = static_cast<int>(laneIndex()) - skew; i < words; i += warpLanes) {
            if (i >= 0) {
                reinterpret_cast<Word*>(out)[i] = from[i];
            }
        }
    }

private:
    __device__ bool isWholePackets(const T* array) const {
        return items * itemBytes % 16 == 0 && valid_ == items && startsPacket(array);
    }

    Item<T>* data_;
    std::size_t begin_;
    unsigned valid_;
};

} // namespace StreamCompaction::detail
