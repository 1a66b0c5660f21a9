// Hands out the tiles of all the sweeps of a kernel, in order. A block waits only for tiles before
// its own, and those are held by blocks that are running. So the kernel ends however few of its
// blocks fit on the GPU at once, which a barrier across the grid would not promise.
#pragma once

#include <stream_compaction/detail/relaxed.cuh>

namespace StreamCompaction::detail {

/// The whole block makes every call.
class TileQueue {
public:
    struct Counters {
        unsigned taken;
        unsigned finished;
    };

    __device__ explicit TileQueue(Counters& counters) : counters_(counters) { takeNext(); }

    /// Returns whether the block's tile is one of this sweep's.
    __device__ bool startSweep(unsigned tiles) {
        begin_ = end_;
        end_ += tiles;
        takenInSweep_ = 0;
        return hasTile();
    }

    /// Afterwards the block sees all that they wrote.
    __device__ void waitForEarlierSweeps() const {
        if (threadIdx.x == 0 && begin_ > 0) {
            while (loadRelaxed(&counters_.finished) < begin_) {
            }
            __threadfence();
        }
        __syncthreads();
    }

    __device__ bool hasTile() const { return ticket_ < end_; }
    __device__ unsigned tile() const { return ticket_ - begin_; }

    /// Also a barrier. The last thread asks, since the first ones are busy looking back.
    __device__ void takeNext() {
        __shared__ unsigned ticket;
        if (threadIdx.x == blockDim.x - 1) {
            ticket = atomicAdd(&counters_.taken, 1);
        }
        __syncthreads();
        ticket_ = ticket;
        ++takenInSweep_;
    }

    __device__ void finishSweep() const {
        __syncthreads();
        if (threadIdx.x == 0) {
            __threadfence();
            atomicAdd(&counters_.finished, takenInSweep_);
        }
    }

private:
    Counters& counters_;
    unsigned ticket_ = 0; ///< Tiles are numbered through all the sweeps.
    unsigned begin_ = 0;
    unsigned end_ = 0;
    unsigned takenInSweep_ = 0; ///< One after each tile that was moved.
};

} // namespace StreamCompaction::detail
