// Checks that dice are fair and independent. Fair dice fail each about once in a million tries, or
// less.
#pragma once

#include <cstdint>
#include <span>

#include <gpulab/harness/verdict.h>

namespace Tasks::Driver {

/// Faces from 1 to 6: all the rolls of one thread, then of the next.
struct Rolls {
    std::span<const std::uint32_t> faces;
    std::size_t perThread;
};

/// Chi-squared of the six faces.
GpuLab::Harness::Verdict checkUniformity(const Rolls& rolls);
/// Chi-squared of the 36 pairs that a thread's roll makes with the same roll of a thread 1, 2, 32
/// or 256 further on: its neighbours in the warp, in the block and in the grid.
GpuLab::Harness::Verdict checkNeighbours(const Rolls& rolls);
/// The same of a roll and the one 1 to 9, or 36, rolls later.
GpuLab::Harness::Verdict checkSuccession(const Rolls& rolls);

/// Whether so many hits are within chance of that probability.
GpuLab::Harness::Verdict checkHits(std::uint64_t hits, std::uint64_t trials, double exact);

} // namespace Tasks::Driver
