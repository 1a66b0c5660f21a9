// Stable ranking of one row of 32 keys.
#pragma once

#include <gpulab/detail/host_device.h>
#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

#include "job.h"
#include "sort/key_order.h"

namespace StreamCompaction::detail {

/// The lanes of the warp that hold the same digit as this one: a vote for each bit.
/// __match_any_sync gives the same, but doubles the time of a pass.
__device__ inline unsigned lanesWithSameDigit(unsigned digit) {
    unsigned same = allLanes;
#pragma unroll
    for (unsigned bit = 0; bit < digitBits; ++bit) {
#ifdef GPULAB_HAS_PTX
        // In C++ the compiler tests each bit twice; like this it tests them all in one instruction.
        asm volatile("{ .reg .pred isSet; .reg .b32 lanes;\n"
                     "  and.b32 lanes, %1, %2;\n"
                     "  setp.ne.u32 isSet, lanes, 0;\n"
                     "  vote.sync.ballot.b32 lanes, isSet, 0xFFFFFFFF;\n"
                     "  @!isSet not.b32 lanes, lanes;\n"
                     "  and.b32 %0, %0, lanes; }"
                     : "+r"(same)
                     : "r"(digit), "r"(1U << bit));
#else
        const bool isSet = (digit >> bit & 1) != 0;
        const unsigned lanes = __ballot_sync(allLanes, isSet);
        same &= isSet ? lanes : ~lanes;
#endif
    }
    return same;
}

/// Hands each lane the next free place for its digit, lower lanes first.
__device__ inline unsigned takePlaceInLaneOrder(unsigned* nextPlace, unsigned digit) {
    const unsigned same = lanesWithSameDigit(digit);
    const unsigned below = (1U << laneIndex()) - 1;
    const unsigned above = ~below << 1;
    const unsigned place = nextPlace[digit] + __popc(same & below);
    __syncwarp();
    if ((same & above) == 0) { // The last lane with this digit moves its counter on.
        nextPlace[digit] = place + 1;
    }
    __syncwarp();
    return place;
}

} // namespace StreamCompaction::detail
