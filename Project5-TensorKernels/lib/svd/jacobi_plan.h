// How jacobi.cu spreads a batch over the GPU.
#pragma once

#include <array>

#include "svd/rungs.h"

namespace TensorKernels::detail {

/// The kernel exists for these numbers of a row's entries in a lane.
inline constexpr std::array<unsigned, 4> jacobiEntries{6, 8, 12, 16};
static_assert(mostJacobiSide == 32 * jacobiEntries.back());

/// A thread holds four rows' shares, and needs about as many registers again.
constexpr unsigned mostJacobiThreads(std::size_t bytesOfShare) {
    return bytesOfShare <= 64 ? 512 : 256;
}

struct JacobiPlan {
    unsigned entries;   ///< Of a row in a lane.
    unsigned lanes;     ///< Of a table. A power of two.
    unsigned tables;    ///< Of a matrix in a block.
    unsigned blocks;    ///< Of a matrix.
    unsigned matrices;  ///< Of a block.
    unsigned threads;   ///< Of a block.
    unsigned seatLanes; ///< The lanes of all the block's seats in shared memory.
    std::size_t sharedBytes;
    double ms; ///< A rough guess, for a typical matrix.
};

/// `count` matrices of n x n.
struct JacobiWork {
    std::size_t n;
    std::size_t count;
    std::size_t entryBytes;
};

JacobiPlan layOutJacobi(JacobiWork work, unsigned entries, unsigned blocks);
/// The quickest layout that fits the GPU.
JacobiPlan planJacobi(JacobiWork work);

/// Square matrices, whose rows are rotated in place. They end scaled by a power of two, and
/// `squares` gets their squared lengths.
template <class T>
struct RowsJob {
    T* rows;
    T* squares;
    std::size_t n;
    std::size_t count;
    GpuLab::Stream stream;
};

/// The rows start as those of `from`, which may be the same memory.
/// Waits for the stream. Returns whether some row is so short that it was left as it is.
template <class T>
bool orthogonaliseRows(const T* from, const RowsJob<T>& job, const JacobiPlan& plan,
                       unsigned mostSweeps);

} // namespace TensorKernels::detail
