// The ladders, for the driver, the benchmark and the tests.
#pragma once

#include <vector>

#include <gpulab/harness/ladder.h>

#include "driver/int_problem.h"

namespace StreamCompaction::Driver {

const std::vector<Rung>& rungsOf(Operation operation);

/// A power of two and three less. Any other size is itself the awkward case.
std::vector<GpuLab::Harness::Case> courseCases(std::size_t size);

std::vector<GpuLab::Harness::Peer> vendors(const std::string& operation);

GpuLab::Harness::Ladder scanLadder();
GpuLab::Harness::Ladder compactLadder();
GpuLab::Harness::Ladder sortLadder();
GpuLab::Harness::Ladder partitionLadder();

} // namespace StreamCompaction::Driver
