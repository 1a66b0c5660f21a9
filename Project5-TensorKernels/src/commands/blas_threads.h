#pragma once

namespace TensorKernels::Driver {

/// OpenBLAS starts its threads before main(), and those that a ulimit denies their memory spin for
/// ever. If it has too many for the cap, this starts the program afresh with fewer.
void fitBlasThreadsToCap(char** argv);

} // namespace TensorKernels::Driver
