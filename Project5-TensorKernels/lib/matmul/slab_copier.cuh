// Copying slabs of doubles from global to shared memory without passing through registers.
#pragma once

#include <cstddef>

#include <cuda_pipeline_primitives.h>

namespace TensorKernels::detail {

/// Starts a copy that __pipeline_wait_prior() waits for. Unless it `exists`, the source is not
/// read. Before Ampere the value passes through a register, at once.
__device__ inline void startCopyOrZero(double* shared, const double* global, bool exists) {
#if __CUDA_ARCH__ >= 800
    asm volatile("{ .reg .pred absent; setp.eq.s32 absent, %2, 0;"
                 "  cp.async.ca.shared.global [%0], [%1], 8, absent; }"
                 :
                 : "r"(static_cast<unsigned>(__cvta_generic_to_shared(shared))), "l"(global),
                   "r"(static_cast<int>(exists)));
#else
    *shared = exists ? *global : 0;
#endif
}

inline constexpr int copiedDepth = 16;

/// `Extent` rows of A, or columns of B, by 16 terms of the sum. With its odd pitch, 16 neighbours
/// in either direction lie in different banks.
template <int Extent>
using CopiedSlab = double[copiedDepth][Extent + 1];

/// A thread's share of each slab of an operand in turn. Every entry is a copy of its own, so an
/// operand may have any alignment and is transposed on its way if need be.
template <int Extent, int Threads>
class SlabCopier {
    static constexpr int copies = Extent * copiedDepth / Threads;
    static_assert(Threads % Extent == 0);

public:
    /// The slabs start at row or column `first` of the operand's `size`, and at `firstTerm`. With
    /// `runsDeep`, neighbours in memory are neighbouring terms. Neighbouring threads take those.
    __device__ SlabCopier(const double* operand, std::size_t pitch, bool runsDeep, int first,
                          int size, std::size_t firstTerm)
        : runsDeep_(runsDeep), term_(runsDeep ? threadIdx.x % copiedDepth : threadIdx.x / Extent),
          place_(runsDeep ? threadIdx.x / copiedDepth : threadIdx.x % Extent),
          placesLeft_(size - first - place_), pitch_(pitch),
          next_(operand + (runsDeep ? (first + place_) * pitch + firstTerm + term_
                                    : (firstTerm + term_) * pitch + first + place_)) {}

    /// Starts one of `parts` equal parts of the copy. They come in order. What lies past the
    /// operand's edges counts as zeros.
    __device__ void startCopy(CopiedSlab<Extent>& slab, int termsLeft, int part, int parts) {
        // This thread's entries are a few of the operand's stored rows apart.
        const int rowsApart = runsDeep_ ? Threads / copiedDepth : Threads / Extent;
        const int rowsLeft = placesLeft_ <= 0 || termsLeft <= term_ ? 0
                             : runsDeep_                            ? placesLeft_
                                                                    : termsLeft - term_;
        const int apartInSlab = runsDeep_ ? rowsApart : rowsApart * (Extent + 1);
#pragma unroll
        for (int i = part * copies / parts; i < (part + 1) * copies / parts; ++i) {
            startCopyOrZero(&slab[term_][place_] + i * apartInSlab, next_,
                            i * rowsApart < rowsLeft);
            next_ += rowsApart * pitch_;
        }
        if (part == parts - 1 && runsDeep_) {
            next_ += copiedDepth - static_cast<std::ptrdiff_t>(Extent * pitch_);
        }
    }

private:
    bool runsDeep_;
    int term_; // Of this thread's first entry in a slab.
    int place_;
    int placesLeft_;
    std::size_t pitch_;
    const double* next_;
};

} // namespace TensorKernels::detail
