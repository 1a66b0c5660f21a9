// The tables of rungs, for the driver, the benchmark and the tests.
#pragma once

#include <gpulab/harness/rung_table.h>
#include <gpulab/harness/submitted.h>

namespace Tasks::Driver {

using namespace GpuLab::Harness;

Ladder sumLadder();
Ladder addLadder();
/// The serial time against the GPU's, at every power of two.
Ladder sumSweep();
Ladder addSweep();

/// A size is a number of vertices.
Ladder componentsLadder();

Ladder generatorLadder();
/// A size is a number of trials.
Ladder diceLadder();
/// The times and the error against the trials.
Ladder diceSweep(unsigned dice);

} // namespace Tasks::Driver
