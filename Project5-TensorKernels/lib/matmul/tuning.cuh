// Tile shapes of the two tuned products, measured on an H200. A larger patch of C needs fewer reads
// of shared memory for each multiply-add, and a larger tile fewer of global memory. Registers set
// the limit: the largest patches take 128 of a thread's 255.
#pragma once

#include <cstddef>

namespace TensorKernels::detail {

template <class T>
struct RegisterTileTuning {
    static constexpr int warpRows = sizeof(T) == 4 ? 64 : 32; ///< A warp's part of the tile.
    static constexpr int warpColumns = 64;
    static constexpr int warpsDown = 2;
    static constexpr int warpsAcross = 2;
    static constexpr int slabDepth = 8; ///< The terms of the sum between two barriers.
    static constexpr int blocksPerSm = 2;
};

/// The quickest by a tenth. But a block has its multiprocessor to itself, so nothing hides its
/// start and its end, and the last wave of blocks leaves much idle.
struct LargeTensorTuning {
    static constexpr int warpRows = 64;
    static constexpr int warpColumns = 32;
    static constexpr int warpsDown = 2;
    static constexpr int warpsAcross = 4;
    static constexpr int stages = 4; ///< The slabs in shared memory or on their way there.
    static constexpr int blocksPerSm = 1;

    static constexpr std::size_t leastTerms = 1024;
    static constexpr double leastTilesPerSm = 6;
};

/// It fits the 64 KB of shared memory that sm_75 has.
struct MediumTensorTuning {
    static constexpr int warpRows = 32;
    static constexpr int warpColumns = 32;
    static constexpr int warpsDown = 2;
    static constexpr int warpsAcross = 2;
    static constexpr int stages = 3;
    static constexpr int blocksPerSm = 3;

    static constexpr double leastBlocksPerSm = 0.75;
};

/// For a product that would leave multiprocessors without a medium tile.
struct SmallTensorTuning {
    static constexpr int warpRows = 16;
    static constexpr int warpColumns = 16;
    static constexpr int warpsDown = 2;
    static constexpr int warpsAcross = 2;
    static constexpr int stages = 4;
    static constexpr int blocksPerSm = 6;
};

/// The tensor cores' blocks take C in bands so many tiles high, so that those which run together
/// find each other's rows of A and columns of B in the L2 cache.
inline constexpr unsigned tensorBandTiles = 8;

/// A sum is split until there are so many blocks, but a shorter slice would not repay its partial
/// results.
inline constexpr unsigned slicedBlocksPerSm = 2;
inline constexpr std::size_t leastTermsInSlice = 512;

} // namespace TensorKernels::detail
