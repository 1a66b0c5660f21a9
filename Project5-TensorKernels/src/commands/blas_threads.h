#pragma once

namespace TensorKernels::Driver {

#ifdef __linux__
/// Libraries take memory as they start, before main(). If a ulimit denies it, OpenBLAS spins for
/// ever and NVIDIA's libraries crash. So this must run before they start. Under a cap, it starts
/// the program afresh with no more OpenBLAS threads than fit, or exits with status 3.
void fitBlasThreadsToCap(int argc, char** argv, char** environment);
#endif

} // namespace TensorKernels::Driver
