// The shapes of Stockham's FFT, measured on an H200. Sizes are powers of two, given by their bits.
#pragma once

namespace TensorKernels::detail {

template <class T>
struct FftTuning {
    static constexpr bool isFloat = sizeof(T) == 4;

    /// The points in a thread's registers, and so the radix of a step.
    static constexpr unsigned stepBits = 4;
    /// A transform this short would fall to too few threads for their loads to coalesce, so it
    /// takes smaller steps.
    static constexpr unsigned shortBits = 6;
    static constexpr unsigned shortStepBits = 2;

    /// The most points in a block. They fill the 64 KB of shared memory that sm_75 has.
    static constexpr unsigned blockBits = isFloat ? 13 : 12;
    static constexpr unsigned mostThreads = 1U << (blockBits - stepBits);
    static constexpr unsigned blocksPerSm = 2; ///< Of that size, which limits the registers.
    /// Small blocks take turns at loading and at arithmetic more evenly than large ones.
    static constexpr unsigned leastThreads = 64;

    /// Where a transform's points lie far apart, a block takes neighbouring transforms side by
    /// side: enough for 128 bytes if they fit. A line that leaves room for less than 32 bytes is
    /// split into two passes.
    static constexpr unsigned mostAbreastBits = isFloat ? 4 : 3;
    static constexpr unsigned leastAbreastBits = isFloat ? 2 : 1;
    /// The first pass of a long row reads across its transforms but writes along them, and so
    /// shares a warp between the two directions.
    static constexpr unsigned turningAbreastBits = 2;
};

} // namespace TensorKernels::detail
